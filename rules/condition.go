package rules

import (
	"cmp"
	"iter"
	"regexp"
)

// pattern returns the regular expression of a condition that has one.
func (c *Condition) pattern() Pattern {
	return cmp.Or(c.Regex, c.Output, c.Test, c.Step, c.Status, c.Script)
}

// expression is pattern, for a contains too.
func (c *Condition) expression() Pattern { return cmp.Or(c.pattern(), c.linePattern()) }

// linePattern returns a regex or contains condition as a regular expression.
func (c *Condition) linePattern() Pattern {
	if c.Contains != "" {
		return Pattern(regexp.QuoteMeta(c.Contains))
	}
	return c.Regex
}

// setText sets the field of one of textKinds.
func (c *Condition) setText(kind, text string) {
	switch kind {
	case "regex":
		c.Regex = Pattern(text)
	case "contains":
		c.Contains = text
	case "output":
		c.Output = Pattern(text)
	case "test":
		c.Test = Pattern(text)
	case "step":
		c.Step = Pattern(text)
	case "status":
		c.Status = Pattern(text)
	case "script":
		c.Script = Pattern(text)
	}
}

// written returns a condition for each pattern as the file has it.
func (c *Condition) written() []Condition {
	if c.Listed != nil {
		return c.Listed
	}
	return []Condition{*c}
}

// anyOf returns the conditions of which c asks that one holds, if it is that simple.
func (c *Condition) anyOf() []Condition {
	if c.Listed != nil && c.FollowedBy == "" {
		return c.Listed
	}
	return c.Any
}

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
