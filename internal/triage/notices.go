package triage

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/verdict"
)

// maxNotices keeps a run with thousands of broken files from burying its verdict.
const maxNotices = 20

// A notice says that something was unreadable, skipped or cut.
type notice struct {
	run.Notice
	err error // why, if reading failed
}

// trouble notes that a file or a listing could not be read in full.
func (a *analysis) trouble(what string, err error) {
	text := fmt.Sprintf("%s: %v", what, err)
	if errors.Is(err, fs.ErrNotExist) {
		text = what + " is missing"
	}
	a.notice(notice{run.Notice{Text: text, Matters: true}, err})
}

// noteEmpty notes a log of no bytes, which is as good as missing.
func (a *analysis) noteEmpty(name string) {
	a.notice(notice{run.Notice{Text: name + " is empty", Matters: true}, fs.ErrNotExist})
}

func (a *analysis) notice(n notice) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.notices = append(a.notices, n)
}

// addNotices gives a verdict its notices, and says whether it is complete.
// A verdict that rests on the status text alone does not miss an absent log.
func (a *analysis) addNotices(v *verdict.Verdict, byStatus bool) {
	slices.SortStableFunc(a.notices, func(x, y notice) int { return cmp.Compare(x.Text, y.Text) })
	var all []notice
	for _, n := range a.run.Notices {
		all = append(all, notice{Notice: n})
	}
	all = slices.CompactFunc(append(all, a.notices...), func(x, y notice) bool { return x.Text == y.Text })

	v.Complete = true
	for i, n := range all {
		absent := errors.Is(n.err, fs.ErrNotExist) || n.err == nil && len(a.logs) == 0
		if n.Matters && (!byStatus || !absent) {
			v.Complete = false
		}
		if v.Unavailable == nil && errors.Is(n.err, run.ErrUnavailable) {
			v.Unavailable = n.err
		}
		if i < maxNotices {
			v.Notices = append(v.Notices, a.quoteName(n.Text))
		}
	}
	if len(all) > maxNotices {
		v.Notices = append(v.Notices, fmt.Sprintf("and %d more notices", len(all)-maxNotices))
	}
}
