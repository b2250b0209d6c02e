package triage

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

const (
	// maxHistoryBytes is far above the size of any real ClusterVersion.
	maxHistoryBytes = 8 << 20
	// maxHistoryFiles bounds the files tried until one has a history.
	maxHistoryFiles = 4
)

// A historyEntry is a release that a cluster was asked to run. A history lists
// the newest first.
type historyEntry struct {
	State   string `json:"state"`
	Version string `json:"version"`
	Image   string `json:"image"`
}

func (e historyEntry) completed() bool { return e.State == "Completed" }

// release tells entries apart. Two builds may share a version, or have none.
func (e historyEntry) release() string { return cmp.Or(e.Image, e.Version) }

// turnedBack reports whether a cluster was last asked for a release that it
// had run before and left.
func turnedBack(history []historyEntry) bool {
	if len(history) < 3 {
		return false
	}
	last := history[0].release()
	return history[1].release() != last && slices.ContainsFunc(history[2:], func(e historyEntry) bool { return e.release() == last })
}

// mayHaveHistory reports whether anything speaks of a cluster or its version.
// Looking for a file is not free: under Actions it downloads the job's uploads.
func (a *analysis) mayHaveHistory() bool {
	if a.signs.historyJobs.match(a.run.Job) || a.signs.rollbackJobs.match(a.run.Job) {
		return true
	}
	signs := slices.Concat(a.signs.versions, a.signs.turned, a.signs.lines(rules.PhaseInstall), a.signs.lines(rules.PhaseUpgrade))
	return slices.ContainsFunc(a.allSightings(), func(seen sightings) bool { return seen.earliest(signs) > 0 }) ||
		slices.ContainsFunc(a.rules, func(r *rule) bool {
			return (r.Pack == "" || a.totals.lines[r.index] > 0) && r.dependsOnHistory()
		})
}

func (r *rule) dependsOnHistory() bool {
	return r.When.Versions != (rules.VersionRange{}) || r.Fixed.Version != (rules.Version{}) ||
		slices.Contains(r.When.Phases, rules.PhaseRollback) || slices.Contains(r.Tags, verdict.TagRollback)
}

// readHistory returns the first history in the layout's files. A gather step
// that could not reach the cluster leaves an empty file or list.
func (a *analysis) readHistory(ctx context.Context) []historyEntry {
	if !a.mayHaveHistory() {
		return nil
	}
	names, _ := a.list(ctx, a.signs.histories)
	for _, name := range names[:min(len(names), maxHistoryFiles)] {
		history, err := a.decodeHistory(ctx, name)
		if err != nil {
			text := fmt.Sprintf("%s: %v", name, err)
			a.notice(notice{run.Notice{Text: text, Matters: errors.Is(err, run.ErrUnavailable)}, err})
		}
		if len(history) > 0 {
			return history
		}
	}
	return nil
}

func (a *analysis) decodeHistory(ctx context.Context, name string) ([]historyEntry, error) {
	content, err := a.run.Files.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	a.noteRead(name)

	type object struct {
		Status struct {
			History []historyEntry `json:"history"`
		} `json:"status"`
	}
	var file struct {
		object
		Items []object `json:"items"`
	}
	text, err := io.ReadAll(io.LimitReader(scan.Open(content, &a.budget), maxHistoryBytes))
	if text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\uFEFF"))); err != nil || len(text) == 0 {
		return nil, err
	}
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, fmt.Errorf("not a ClusterVersion in JSON: %w", err)
	}
	if len(file.Items) > 0 {
		return file.Items[0].Status.History, nil
	}
	return file.Status.History, nil
}
