package triage

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/citriage/ci-triage/internal/phase"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/scan"
)

const (
	// maxHistoryBytes is far above the size of any real ClusterVersion.
	maxHistoryBytes = 8 << 20
	// maxHistoryFiles bounds the files tried until one has a history.
	maxHistoryFiles = 4
)

// readHistory returns the first cluster history in the layout's files, if
// anything calls for one. Looking for a file is not free: under Actions it
// downloads the job's uploads.
func (r *reader) readHistory(ctx context.Context, own ownFiles) phase.History {
	if !r.judge.signs.SuggestCluster(r.run.Job, own.sightings) && !r.totals.NeedHistory() {
		return nil
	}
	names, _ := r.list(ctx, r.judge.signs.HistoryGlobs())
	for _, name := range names[:min(len(names), maxHistoryFiles)] {
		history, err := r.readHistoryFile(ctx, name)
		if err != nil {
			r.journal.note(run.Notice{Text: fmt.Sprintf("%s: %v", name, err), Matters: errors.Is(err, run.ErrUnavailable)}, err)
		}
		if len(history) > 0 {
			return history
		}
	}
	return nil
}

func (r *reader) readHistoryFile(ctx context.Context, name string) (phase.History, error) {
	content, err := r.run.Files.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	r.journal.noteRead(name)
	text, err := io.ReadAll(io.LimitReader(scan.Open(content, &r.budget), maxHistoryBytes))
	if err != nil {
		return nil, err
	}
	return phase.ParseHistory(text)
}
