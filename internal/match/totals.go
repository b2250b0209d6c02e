package match

import (
	"slices"
	"sync"
)

// Totals sums up the tallies of a run's files. Files may be added concurrently.
type Totals struct {
	set *Set

	mu    sync.Mutex
	slots []slotTotal
	lines []lineCount       // matching lines, by rule
	logs  map[string]*Tally // of the job's own logs
	read  Source            // conditions on a later source are still open
}

type slotTotal struct {
	count int   // the most in any one file
	hits  []hit // from the first file that has enough, else the one with most
	rank  int   // of that file
	cut   bool  // some file that the condition reads was not read in full
	// skipped says that its files were not fetched, as its rule could not hold.
	skipped bool
	timed   timedList
}

// NewTotals begins a run.
func (s *Set) NewTotals() *Totals {
	return &Totals{set: s, slots: make([]slotTotal, len(s.slots)), lines: make([]lineCount, len(s.rules)), logs: map[string]*Tally{}}
}

// Add takes a file's tally. Files may come in any order: rank is the order in
// which they are preferred as evidence.
func (all *Totals) Add(t *Tally, rank int) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if t.file.Own && !t.file.Report {
		all.logs[t.file.Name] = t
	}
	for i, r := range t.rules {
		all.lines[i] = lineCount{all.lines[i].plain + r.plain, all.lines[i].prefixed + r.prefixed}
	}
	for i, s := range t.slots {
		total, need := &all.slots[i], all.set.slots[i].minCount()
		total.cut = total.cut || s.reads && t.Cut
		had, has := min(total.count, need), min(s.count, need)
		if has > had || has == had && has > 0 && rank < total.rank {
			total.hits, total.rank = s.hits, rank
		}
		total.count = max(total.count, s.count)
		total.timed.addAll(s.timed)
	}
}

// FirstHits returns the text of each condition's first hits in the job's logs,
// which may come before the output that is kept of a long step.
func (all *Totals) FirstHits() (texts []string) {
	for _, t := range all.logs {
		for _, s := range t.slots {
			for _, h := range s.hits {
				texts = append(texts, h.Text)
			}
		}
	}
	return texts
}

// MissOwn notes that the run has no log or report that could be read.
func (all *Totals) MissOwn() { all.miss(func(n *node) bool { return n.reads(File{Own: true}) }) }

// MissAll notes that no file is whole.
func (all *Totals) MissAll() { all.miss(func(*node) bool { return true }) }

// MissGlob notes that the files of a glob could not all be listed.
func (all *Totals) MissGlob(glob string) {
	all.miss(func(n *node) bool { return slices.Contains(n.globs(), glob) })
}

// MissArchive notes that an archive could not be read in full.
func (all *Totals) MissArchive(name string) {
	all.miss(func(n *node) bool { return n.archive != "" && globMatches(n.archive, name) })
}

func (all *Totals) miss(which func(*node) bool) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for i, n := range all.set.slots {
		if n.readsFiles() && which(n) {
			all.slots[i].cut = true
		}
	}
}

// NeedHistory reports whether a rule that may hold depends on a cluster's
// versions or its rollback.
func (all *Totals) NeedHistory() bool {
	return slices.ContainsFunc(all.set.rules, func(r *rule) bool {
		return (!r.General || all.lines[r.index].shown() > 0) && r.dependsOnHistory()
	})
}
