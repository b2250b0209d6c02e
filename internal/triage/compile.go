package triage

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/outline"
	"github.com/citriage/ci-triage/rules"
)

// A rule is a rules.Rule made ready to evaluate.
type rule struct {
	*rules.Rule
	index  int // in layer order
	job    expression
	match  *node
	leaves []*node
}

// excuses reports whether the rule takes a failure off its author's hands. Such
// a rule needs better evidence than one that blames the code or the product.
func (r *rule) excuses() bool {
	return r.Retest || r.Class == rules.Infra || r.Class == rules.Flake
}

func (r *rule) blamesCode() bool { return r.Class == rules.Code && !r.Retest }

func (r *rule) rollbackSpecific() bool {
	return slices.Equal(r.When.Phases, []rules.Phase{rules.PhaseRollback})
}

// A node is a condition made ready to evaluate.
type node struct {
	*rules.Condition
	op       op
	rule     *rule
	children []*node
	negated  bool // it is under an odd number of nots

	// Of leaves.
	expression expression
	pattern    int // in Judge.lines, or for opOutput in Judge.outputs
	files      []string
	archive    string

	// Of opOutput leaves under a not: an opLine leaf for the same pattern. Only
	// the end of a long step is kept, and it tells whether the rest has a hit.
	lookout *node

	// Of opLine leaves and opChain groups.
	slot int // in a tally
	// Of leaves that take part in a chain.
	links []link
}

type op int

const (
	opLine op = iota // regex and contains
	opOutput
	opTest
	opStep
	opStatus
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

// reads reports whether an opLine leaf applies to a file.
func (n *node) reads(f fileName) bool {
	switch {
	case n.archive != "":
		return f.archive != "" && globMatches(n.archive, f.archive) && (len(n.files) == 0 || anyGlobMatches(n.files, f.name))
	case f.archive != "":
		return false
	case len(n.files) == 0:
		return f.own
	}
	return anyGlobMatches(n.files, f.name)
}

func globMatches(glob, name string) bool { return doublestar.MatchUnvalidated(glob, name) }

func anyGlobMatches(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(g string) bool { return globMatches(g, name) })
}

// Compile prepares a set of rules. With a nil masker, text is quoted as it is.
func Compile(set *rules.Set, masker Masker) (*Judge, error) {
	j := &Judge{masker: masker}
	j.compileRules(set.Rules)
	j.markers = outline.NewMarkers(&set.Layout, &j.lines)
	j.signs = compileSigns(&set.Layout, &j.lines)
	j.names = compileNames(&set.Layout)

	j.indexLeaves()
	for _, table := range []*patternTable{&j.lines, &j.outputs} {
		if err := table.compile(); err != nil {
			return nil, fmt.Errorf("compiling the rules: %w", err)
		}
	}
	var err error
	if j.clues, err = cause.CompileClues(set.Layout.Clues); err != nil {
		return nil, err
	}
	return j, nil
}

// Only returns a judge that knows just one of the rules that j was compiled
// with. It shares j's matchers, and so costs far less than Compile.
func (j *Judge) Only(r *rules.Rule) *Judge {
	only := *j
	only.rules, only.slots = nil, nil
	only.compileRules([]*rules.Rule{r})
	only.indexLeaves()
	return &only
}

func (j *Judge) compileRules(sources []*rules.Rule) {
	for i, source := range sources {
		r := &rule{Rule: source, index: i}
		if source.When.Job != "" {
			r.job = newExpression(source.When.Job)
		}
		r.match = j.compileNode(&source.Match, &node{rule: r})
		j.rules = append(j.rules, r)
	}
}

func (j *Judge) indexLeaves() {
	j.leavesOf = make([][]*node, len(j.lines.sources))
	for _, n := range j.slots {
		if n.op == opLine {
			j.leavesOf[n.pattern] = append(j.leavesOf[n.pattern], n)
		}
	}
}

func (j *Judge) compileNode(c *rules.Condition, parent *node) *node {
	n := &node{Condition: c, rule: parent.rule, files: parent.files, archive: parent.archive}
	n.negated = parent.negated != (parent.op == opNot)
	if len(c.Files) > 0 {
		n.files = c.Files
	}
	if c.Archive != "" {
		n.archive = c.Archive
	}
	switch {
	case c.Not != nil:
		n.op = opNot
		n.children = []*node{j.compileNode(c.Not, n)}
	case len(c.Any) > 0:
		j.compileGroup(n, opAny, c.Any)
	case len(c.Sequence) > 0:
		j.compileGroup(n, opChain, c.Sequence)
	case len(c.All) > 0 && c.Within > 0:
		j.compileGroup(n, opChain, c.All)
	case len(c.All) > 0:
		j.compileGroup(n, opAll, c.All)
	default:
		j.compileLeaf(n)
	}
	return n
}

func (j *Judge) compileGroup(n *node, op op, children []rules.Condition) {
	n.op = op
	for i := range children {
		n.children = append(n.children, j.compileNode(&children[i], n))
	}
	if op != opChain {
		return
	}
	j.giveSlot(n)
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

func (j *Judge) compileLeaf(n *node) {
	n.rule.leaves = append(n.rule.leaves, n)
	switch {
	case n.Test != "":
		n.op, n.expression = opTest, newExpression(n.Test)
	case n.Step != "":
		n.op, n.expression = opStep, newExpression(n.Step)
	case n.Status != "":
		n.op, n.expression = opStatus, newExpression(n.Status)
	case n.Output != "":
		n.op, n.pattern = opOutput, j.outputs.Add(n.Output)
		n.expression = j.outputs.expressions[n.pattern]
		if n.negated {
			n.lookout = &node{Condition: &rules.Condition{}, rule: n.rule, negated: true, expression: n.expression, pattern: j.lines.Add(n.Output)}
			j.giveSlot(n.lookout)
		}
	default:
		pattern := n.Regex
		if pattern == "" {
			pattern = rules.Pattern(regexp.QuoteMeta(n.Contains))
		}
		n.op, n.pattern = opLine, j.lines.Add(pattern)
		n.expression = j.lines.expressions[n.pattern]
		j.giveSlot(n)
	}
}

func (j *Judge) giveSlot(n *node) {
	n.slot = len(j.slots)
	j.slots = append(j.slots, n)
}
