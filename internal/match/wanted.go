package match

import (
	"slices"

	"github.com/citriage/ci-triage/internal/failure"
)

// A Source is a group of files that is read in one go. Each is fetched only for
// the rules that the sources before it have left open.
type Source int

// The sources, in the order in which they are read.
const (
	OwnFiles Source = iota
	Objects
	NamedFiles
	Archives
)

func (n *node) source() Source {
	switch {
	case n.op == opObject:
		return Objects
	case n.op != opLine:
		return OwnFiles
	case n.archive != "":
		return Archives
	case len(n.files) > 0:
		return NamedFiles
	}
	return OwnFiles
}

// globs returns the globs of the artifacts that a leaf needs.
func (n *node) globs() []string {
	if n.archive != "" {
		return []string{n.archive}
	}
	return n.files
}

// Wanted is what rules need of one source.
type Wanted struct {
	source          Source
	leaves, skipped []*node
}

// Wanted returns the conditions on a source, of the rules that may yet hold.
// The named files of the rule with the id focus are wanted in any case.
func (s *Set) Wanted(in Input, source Source, focus string) Wanted {
	e, w := s.newEvaluation(in), Wanted{source: source}
	for _, r := range s.rules {
		leaves := slices.DeleteFunc(slices.Clone(r.leaves), func(n *node) bool { return n.source() != source })
		switch {
		case len(leaves) == 0:
		case r.ID == focus && source != Archives, e.mayHold(r):
			w.leaves = append(w.leaves, leaves...)
		default:
			w.skipped = append(w.skipped, leaves...)
		}
	}
	return w
}

func (e *evaluation) mayHold(r *rule) bool {
	return e.whyNotApplicable(r) == "" &&
		slices.ContainsFunc(e.subjects(), func(f *failure.Failure) bool { return e.evaluate(r.match, f).truth != no })
}

// Globs returns the globs of the artifacts to read.
func (w Wanted) Globs() (globs []string) {
	for _, n := range w.leaves {
		globs = append(globs, n.globs()...)
	}
	return globs
}

// Reads reports whether a file in an archive is wanted.
func (w Wanted) Reads(f File) bool {
	return slices.ContainsFunc(w.leaves, func(n *node) bool { return n.reads(f) })
}

// Finish notes that what was wanted of a source has been read.
func (all *Totals) Finish(w Wanted) {
	all.read = w.source
	for _, n := range w.skipped {
		all.slots[n.slot].skipped = true
	}
}
