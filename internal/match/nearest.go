package match

import (
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/pattern"
	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/internal/verdict"
)

const (
	// minLikeness is the share of a pattern's literal text that a line must
	// have to be worth showing as a near miss.
	minLikeness = 0.5
	// maxLikenessBytes is how much of a line is compared.
	maxLikenessBytes = 4 << 10
	// maxNearLeaves bounds the patterns that every line is compared with.
	maxNearLeaves = 50
)

// A likeness measures how much of a pattern's literal text a line has, by runs
// of three letters and regardless of case, so that a typo still comes close.
type likeness []string

func newLikeness(re pattern.Regexp) likeness {
	var l likeness
	var walk func(*syntax.Regexp)
	walk = func(re *syntax.Regexp) {
		if re.Op == syntax.OpLiteral {
			text := strings.ToLower(string(re.Rune))
			for i := 0; i+3 <= len(text); i++ {
				l = append(l, text[i:i+3])
			}
		}
		for _, sub := range re.Sub {
			walk(sub)
		}
	}
	if parsed, err := syntax.Parse(re().String(), syntax.Perl); err == nil {
		walk(parsed)
	}
	slices.Sort(l)
	return slices.Compact(l)
}

func lowerStart(line string) string { return strings.ToLower(line[:min(len(line), maxLikenessBytes)]) }

// of returns the share of the runs that a line in lower case has.
func (l likeness) of(line string) float64 {
	if len(l) == 0 {
		return 0
	}
	found := 0
	for _, run := range l {
		if strings.Contains(line, run) {
			found++
		}
	}
	return float64(found) / float64(len(l))
}

// A nearMiss is the line most like a pattern so far.
type nearMiss struct {
	likeness likeness
	share    float64
	at       *quote.Place
}

func (m *nearMiss) consider(at quote.Place, lower string) {
	share := m.likeness.of(lower)
	if share >= minLikeness && (share > m.share || share == m.share && at.File < m.at.File) {
		m.share, m.at = share, &at
	}
}

// Nearest finds the near misses of some leaves as files stream by.
type Nearest struct {
	focus  string
	mu     sync.Mutex
	misses map[*node]*nearMiss
}

// NewNearest watches the rule with an id, or with an empty id, the user's own rules.
func (s *Set) NewNearest(id string) *Nearest {
	n := &Nearest{focus: id, misses: map[*node]*nearMiss{}}
	for _, r := range s.rules {
		if !n.watches(r) {
			continue
		}
		for _, leaf := range r.leaves {
			if leaf.op == opLine && !leaf.negated && len(n.misses) < maxNearLeaves {
				n.misses[leaf] = &nearMiss{likeness: newLikeness(leaf.regexp)}
			}
		}
	}
	return n
}

func (n *Nearest) watches(r *rule) bool { return r.ID == n.focus || n.focus == "" && r.Pack == "" }

// Read compares a block's lines with the leaves that read its file and have not
// yet hit. On a nil Nearest it does nothing.
func (n *Nearest) Read(b *scan.Block, t *Tally) {
	if n == nil || len(n.misses) == 0 {
		return
	}
	var window scan.Window
	window.Add(b)
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, l := range window.Lines(b.First, b.Last) {
		lower := lowerStart(l.Text)
		for leaf, miss := range n.misses {
			if s := t.slots[leaf.slot]; s.reads && s.count == 0 {
				miss.consider(t.hit(leaf, l.Index, l.Number, l.Text).Place, lower)
			}
		}
	}
}

// nearestTo returns the line or name most like a leaf that missed, or nil.
func (e explainer) nearestTo(leaf *node, f *failure.Failure) *quote.Place {
	if leaf.negated || leaf.op == opObject || !e.nearest.watches(leaf.rule) {
		return nil
	}
	miss := e.nearest.misses[leaf]
	if miss == nil {
		miss = &nearMiss{likeness: newLikeness(leaf.regexp)}
	}
	for _, at := range e.textsFor(leaf, f) {
		miss.consider(at, lowerStart(at.Text))
	}
	return miss.at
}

// textsFor returns what a leaf was tried on, apart from whole files.
func (e explainer) textsFor(leaf *node, f *failure.Failure) (texts []quote.Place) {
	if leaf.op == opStatus {
		for line := range strings.Lines(e.Status) {
			texts = append(texts, quote.Place{Text: strings.TrimSpace(line)})
		}
	}
	if leaf.op == opScript {
		return f.Script()
	}
	for _, other := range e.Failures {
		if leaf.op == opTest && other.Kind == verdict.FailedTest || leaf.op == opStep && other.Kind == verdict.FailedStep {
			texts = append(texts, quote.Place{File: other.At.File, Number: other.At.Number, Text: other.Name})
		}
		for _, out := range other.Outputs {
			if leaf.op == opOutput && other == f || leaf.op == opLine && leaf.source() == OwnFiles {
				for i := range out.Lines {
					texts = append(texts, out.Place(i))
				}
			}
		}
	}
	return texts
}
