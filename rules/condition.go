package rules

import (
	"cmp"
	"iter"
)

// pattern returns the regular expression of a condition that has one.
func (c *Condition) pattern() Pattern { return cmp.Or(c.Regex, c.Output, c.Test, c.Step, c.Status) }

func (c *Condition) isGroup() bool {
	return c.All != nil || c.Any != nil || c.Sequence != nil || c.Not != nil
}

// children yields the conditions directly inside c.
func (c *Condition) children() iter.Seq[*Condition] {
	return func(yield func(*Condition) bool) {
		for _, group := range [][]Condition{c.All, c.Any, c.Sequence} {
			for i := range group {
				if !yield(&group[i]) {
					return
				}
			}
		}
		if c.Not != nil {
			yield(c.Not)
		}
	}
}

// positives returns the conditions that look for something, outside any "not".
func (c *Condition) positives() []*Condition {
	if !c.isGroup() {
		return []*Condition{c}
	}
	var found []*Condition
	for child := range c.children() {
		if child != c.Not {
			found = append(found, child.positives()...)
		}
	}
	return found
}
