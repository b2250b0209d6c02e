package triage

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"github.com/citriage/ci-triage/internal/run"
)

// A journal records which files were read, and what was unreadable, skipped or
// cut. It is safe for concurrent use.
type journal struct {
	mu      sync.Mutex
	read    []string
	notices []notice
}

type notice struct {
	run.Notice
	err error // why, if reading failed
}

func (j *journal) note(n run.Notice, err error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.notices = append(j.notices, notice{n, err})
}

// noteTrouble notes that a file or a listing could not be read in full.
func (j *journal) noteTrouble(what string, err error) {
	text := fmt.Sprintf("%s: %v", what, err)
	if errors.Is(err, fs.ErrNotExist) {
		text = what + " is missing"
	}
	j.note(run.Notice{Text: text, Matters: true}, err)
}

// noteEmpty notes a log of no bytes, which is as good as missing.
func (j *journal) noteEmpty(name string) {
	j.note(run.Notice{Text: name + " is empty", Matters: true}, fs.ErrNotExist)
}

func (j *journal) noteRead(name string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.read = append(j.read, name)
}

func (j *journal) filesRead() []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Compact(slices.Sorted(slices.Values(j.read)))
}

// all returns the notices and some more, in an order that does not depend on scheduling.
func (j *journal) all(more []run.Notice) []notice {
	j.mu.Lock()
	defer j.mu.Unlock()
	all := append(slices.Clone(j.notices), plainNotices(more)...)
	slices.SortStableFunc(all, func(x, y notice) int { return cmp.Compare(x.Text, y.Text) })
	return all
}

func plainNotices(list []run.Notice) (notices []notice) {
	for _, n := range list {
		notices = append(notices, notice{Notice: n})
	}
	return notices
}
