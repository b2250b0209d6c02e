package match

import (
	"cmp"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/cluster"
	"github.com/citriage/ci-triage/internal/pattern"
	"github.com/citriage/ci-triage/internal/quote"
)

// A field is one part of an object condition.
type field struct {
	path   string
	regexp pattern.Regexp
}

// AddObject takes the next object of a file of them.
func (t *Tally) AddObject(o cluster.Object) {
	for i, leaf := range t.set.slots {
		if s := &t.slots[i]; s.reads {
			if hits, at := t.objectHits(leaf, o); hits != nil {
				if s.count++; s.count == 1 {
					s.hits = hits
				}
				if !leaf.negated {
					t.rules[leaf.rule.index].plain++
				}
				if leaf.timed {
					s.timed.add(timedHits{hits, at, 1})
				}
			}
		}
	}
}

// objectHits returns a hit for each field that is worth quoting, or nil unless all fields
// match. The time is the latest at which one came to be so, if any says.
func (t *Tally) objectHits(leaf *node, o cluster.Object) (hits []hit, at time.Time) {
	var naming []hit
	for _, f := range leaf.fields {
		values := o.Fields(f.path)
		i := slices.IndexFunc(values, func(v cluster.Field) bool { return f.regexp.Match(v.Text) })
		if i < 0 {
			return nil, time.Time{}
		}
		if values[i].Since.After(at) {
			at = values[i].Since
		}
		h := hit{leaf: leaf, Place: quote.Place{
			File: t.file.String(), Index: o.Line, Number: o.Line, Matched: f.regexp,
			Label: o.String() + ": " + f.path + ": ", Text: string(f.regexp.Narrow([]byte(values[i].Text))),
		}}
		// The label names the object anyway, but a title may want a capture.
		if slices.Contains([]string{"kind", "metadata.name", "metadata.namespace"}, f.path) && cmp.Or(f.regexp().SubexpNames()...) == "" {
			naming = append(naming, h)
		} else {
			hits = append(hits, h)
		}
	}
	if hits == nil {
		return naming[len(naming)-1:], at
	}
	return hits, at
}
