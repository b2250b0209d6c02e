package match

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/citriage/ci-triage/internal/pattern"
	"github.com/citriage/ci-triage/rules"
)

// A node is a condition made ready to evaluate.
type node struct {
	*rules.Condition
	op       op
	rule     *rule
	children []*node
	negated  bool // it is under an odd number of nots
	adjacent bool // it is, or is part of, an adjacent chain

	// Of leaves.
	regexp  pattern.Regexp
	pattern int // in pattern.Tables.Lines, or for opOutput in Outputs
	files   []string
	archive string
	fields  []field // of opObject
	timed   bool    // the times of its hits are kept; on a group, of those below it

	// Of opOutput leaves under a not: an opLine leaf for the same pattern. Only
	// the end of a long step is kept, and it tells whether the rest has a hit.
	inWholeLog *node

	// Of opLine and opObject leaves, and opChain groups.
	slot int // in a tally
	// Of leaves that take part in a chain.
	links []link
}

type op int

const (
	opLine   op = iota // regex and contains
	opOutput           // output; and those two in an adjacent chain, which no other line of a log can serve
	opTest
	opStep
	opStatus
	opScript
	opObject
	opAll
	opAny
	opNot
	opChain // a sequence, or an all with within
)

// A link is a leaf's place in a chain.
type link struct {
	chain    *node
	position int
}

func (n *node) minCount() int { return max(1, n.MinCount) }

// readsFiles reports whether a leaf is tallied as files stream by.
func (n *node) readsFiles() bool { return n.op == opLine || n.op == opObject }

// reads reports whether a condition applies to a file.
func (n *node) reads(f File) bool {
	switch {
	case !n.readsFiles(), f.Objects != (n.op == opObject):
		return false
	case n.archive != "":
		return f.Archive != "" && globMatches(n.archive, f.Archive) && (len(n.files) == 0 || anyGlobMatches(n.files, f.Name))
	case f.Archive != "":
		return false
	case len(n.files) == 0:
		return f.Own
	case f.Report: // its XML is read later, like any other file
		return false
	}
	return anyGlobMatches(n.files, f.Name)
}

func globMatches(glob, name string) bool { return doublestar.MatchUnvalidated(glob, name) }

func anyGlobMatches(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(g string) bool { return globMatches(g, name) })
}

func (s *Set) compileNode(c *rules.Condition, parent *node) *node {
	n := &node{Condition: c, rule: parent.rule, files: parent.files, archive: parent.archive}
	n.timed = parent.timed || c.WithinTime > 0 || c.After != ""
	n.negated = parent.negated != (parent.op == opNot)
	n.adjacent = c.Adjacent || parent.adjacent && parent.op != opNot
	if len(c.Files) > 0 {
		n.files = c.Files
	}
	if c.Archive != "" {
		n.archive = c.Archive
	}
	switch {
	case c.Not != nil:
		n.op = opNot
		n.children = []*node{s.compileNode(c.Not, n)}
	case len(c.Any) > 0:
		s.compileGroup(n, opAny, c.Any)
	case len(c.Sequence) > 0:
		s.compileGroup(n, opChain, c.Sequence)
	case len(c.All) > 0 && c.Within > 0:
		s.compileGroup(n, opChain, c.All)
	case len(c.All) > 0:
		s.compileGroup(n, opAll, c.All)
	default:
		s.compileLeaf(n)
	}
	return n
}

func (s *Set) compileGroup(n *node, op op, children []rules.Condition) {
	n.op = op
	for i := range children {
		n.children = append(n.children, s.compileNode(&children[i], n))
	}
	if op != opChain {
		return
	}
	s.giveSlot(n)
	for position, child := range n.chained() {
		for _, leaf := range child.textLeaves() {
			leaf.links = append(leaf.links, link{n, position})
		}
	}
}

// chained returns the conditions of a chain that each stand for one line. The
// others, such as a not, need only hold.
func (n *node) chained() (chained []*node) {
	for _, c := range n.children {
		switch {
		case c.op == opAll, c.op == opChain:
			chained = append(chained, c.chained()...)
		case len(c.textLeaves()) > 0:
			chained = append(chained, c)
		}
	}
	return chained
}

// textLeaves returns the opLine and opOutput leaves under n, but for those
// under a not.
func (n *node) textLeaves() (leaves []*node) {
	switch n.op {
	case opLine, opOutput:
		return []*node{n}
	case opNot:
		return nil
	}
	for _, c := range n.children {
		leaves = append(leaves, c.textLeaves()...)
	}
	return leaves
}

func (s *Set) compileLeaf(n *node) {
	n.rule.leaves = append(n.rule.leaves, n)
	switch {
	case n.Object != nil:
		if n.op = opObject; len(n.files) == 0 {
			n.files = s.objectFiles
		}
		for _, f := range n.Object {
			n.fields = append(n.fields, field{f.Path, pattern.New(f.Pattern)})
		}
		s.giveSlot(n)
	case n.Test != "":
		n.op, n.regexp = opTest, pattern.New(n.Test)
	case n.Step != "":
		n.op, n.regexp = opStep, pattern.New(n.Step)
	case n.Status != "":
		n.op, n.regexp = opStatus, pattern.New(n.Status)
	case n.Script != "":
		n.op, n.regexp = opScript, pattern.New(n.Script)
	case n.Output != "":
		n.op, n.pattern = opOutput, s.tables.Outputs.Add(n.Output)
		n.regexp = s.tables.Outputs.Regexp(n.pattern)
		if n.negated && !n.CauseLine {
			n.inWholeLog = &node{Condition: &rules.Condition{}, rule: n.rule, negated: true, regexp: n.regexp, pattern: s.tables.Lines.Add(n.Output)}
			s.giveSlot(n.inWholeLog)
		}
	case n.adjacent && len(n.files) == 0 && n.archive == "":
		n.op, n.pattern = opOutput, s.tables.Outputs.Add(n.linePattern())
		n.regexp = s.tables.Outputs.Regexp(n.pattern)
	default:
		n.op, n.pattern = opLine, s.tables.Lines.Add(n.linePattern())
		n.regexp = s.tables.Lines.Regexp(n.pattern)
		if s.giveSlot(n); n.timed {
			s.tables.Lines.Time(n.pattern)
		}
	}
	n.timed = n.timed && n.readsFiles()
}

func (n *node) linePattern() rules.Pattern {
	return cmp.Or(n.Regex, rules.Pattern(regexp.QuoteMeta(n.Contains)))
}

func (s *Set) giveSlot(n *node) {
	n.slot = len(s.slots)
	s.slots = append(s.slots, n)
}
