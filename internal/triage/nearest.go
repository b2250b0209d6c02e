package triage

import (
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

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

func newLikeness(e expression) likeness {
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
	if re, err := syntax.Parse(e().String(), syntax.Perl); err == nil {
		walk(re)
	}
	slices.Sort(l)
	return slices.Compact(l)
}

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
	at       *place
}

func (m *nearMiss) consider(at place, lower string) {
	share := m.likeness.of(lower)
	if share >= minLikeness && (share > m.share || share == m.share && at.file < m.at.file) {
		m.share, m.at = share, &at
	}
}

// nearest finds the near misses of some leaves as files stream by.
type nearest struct {
	mu     sync.Mutex
	misses map[*node]*nearMiss
}

func newNearest(rules []*rule) *nearest {
	n := &nearest{misses: map[*node]*nearMiss{}}
	for _, r := range rules {
		for _, leaf := range r.leaves {
			if leaf.op == opLine && !leaf.negated && len(n.misses) < maxNearLeaves {
				n.misses[leaf] = &nearMiss{likeness: newLikeness(leaf.expression)}
			}
		}
	}
	return n
}

// read compares a block's lines with the leaves that read its file and have not
// yet hit. It does nothing unless an explanation was asked for.
func (n *nearest) read(b *scan.Block, t *tally) {
	if n == nil || len(n.misses) == 0 {
		return
	}
	var window scan.Window
	window.Add(b)
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, l := range window.Lines(b.First, b.Last) {
		lower := strings.ToLower(head(l.Text, maxLikenessBytes))
		for leaf, miss := range n.misses {
			if s := t.slots[leaf.slot]; s.reads && s.count == 0 {
				miss.consider(place{t.file.String(), l.Index, l.Number, l.Text, leaf}, lower)
			}
		}
	}
}

// nearestTo returns the line or name most like a leaf that missed, or nil.
func (a *analysis) nearestTo(leaf *node, f *failure) *place {
	if leaf.negated || leaf.rule != a.focus && leaf.rule.Pack != "" {
		return nil
	}
	miss := a.nearest.misses[leaf]
	if miss == nil {
		miss = &nearMiss{likeness: newLikeness(leaf.expression)}
	}
	for _, at := range a.textsFor(leaf, f) {
		miss.consider(at, strings.ToLower(head(at.text, maxLikenessBytes)))
	}
	return miss.at
}

// textsFor returns what a leaf was tried on, apart from whole files.
func (a *analysis) textsFor(leaf *node, f *failure) (texts []place) {
	if leaf.op == opStatus {
		for line := range strings.Lines(a.run.Status) {
			texts = append(texts, place{text: strings.TrimSpace(line)})
		}
	}
	for _, other := range a.failures {
		if leaf.op == opTest && other.kind == verdict.FailedTest || leaf.op == opStep && other.kind == verdict.FailedStep {
			texts = append(texts, place{file: other.at.file, number: other.at.number, text: other.name})
		}
		for _, p := range other.passages {
			if leaf.op == opOutput && other == f || leaf.op == opLine && leaf.source() == ownFiles {
				for i, l := range p.lines {
					texts = append(texts, p.place(hit{i, l.Text}, nil))
				}
			}
		}
	}
	return texts
}
