package github

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/citriage/ci-triage/internal/run"
)

// clockSlack allows for the clocks of a runner and of GitHub's storage to differ.
const clockSlack = 5 * time.Second

// owns reports whether the job uploaded an artifact. GitHub says only which run
// did, so this goes by the time, then by the job's log, then by the names. An
// artifact that may be another job's is left unread.
func (a *artifacts) owns(ctx context.Context, upload artifact) (bool, error) {
	if a.attempt == nil {
		var err error
		if a.attempt, err = a.repo.Jobs(ctx, a.run); err != nil {
			return false, err
		}
	}
	rivals, possible := rivalsFor(upload, a.job, a.attempt, a.run)
	if !possible || len(rivals) == 0 {
		return possible, nil
	}
	if a.receipts == nil {
		found, err := a.readReceipts(ctx)
		if err != nil {
			return false, fmt.Errorf("finding which artifacts the job uploaded: %w", err)
		}
		a.receipts = &found
	}
	if a.receipts.conclusive() {
		return slices.Contains(a.receipts.ids, upload.id), nil
	}
	return namedFor(upload.name, a.job, rivals), nil
}

// rivalsFor reports whether, by the clock, job can have uploaded an artifact,
// and returns the other jobs that can have. Those of other attempts fall out here.
func rivalsFor(upload artifact, job Job, attempt []Job, w WorkflowRun) (rivals []Job, possible bool) {
	at := upload.created
	started := func(j Job) bool {
		return j.Conclusion != "skipped" && (at.IsZero() || !at.Before(j.Started.Add(-clockSlack)))
	}
	running := func(j Job) bool { return started(j) && (j.Finished.IsZero() || !at.After(j.Finished.Add(clockSlack))) }
	could := running
	if !running(job) && !slices.ContainsFunc(attempt, running) {
		// Before version 4, upload-artifact's uploads were dated when the run ended.
		could = func(j Job) bool { return started(j) && !at.After(w.Updated.Add(clockSlack)) }
	}
	for _, other := range attempt {
		if other.ID != job.ID && could(other) {
			rivals = append(rivals, other)
		}
	}
	return rivals, could(job)
}

// namedFor reports whether an artifact's name fits job better than each rival:
// "junit-ubuntu-3.12" has more words of "test (ubuntu, 3.12)" than of "test
// (ubuntu, 3.11)". A tie goes to job only against an unrelated job that passed.
func namedFor(name string, job Job, rivals []Job) bool {
	ours := sharedWords(name, job.Name)
	for _, rival := range rivals {
		theirs := sharedWords(name, rival.Name)
		if theirs > ours || theirs == ours && (!rival.passed() || rival.matrix() == job.matrix()) {
			return false
		}
	}
	return true
}

// sharedWords counts the words of a that b has in the same order.
func sharedWords(a, b string) int {
	theirs := words(b)
	longest := make([]int, len(theirs)+1)
	for _, word := range words(a) {
		previous := slices.Clone(longest)
		for i, other := range theirs {
			longest[i+1] = max(longest[i], previous[i+1])
			if word == other {
				longest[i+1] = previous[i] + 1
			}
		}
	}
	return longest[len(theirs)]
}

// receipts are what a job's log says of its uploads.
type receipts struct {
	ids      []int64
	uploaded bool // it tells of an upload, with or without its id
	whole    bool // it ends as the runner ends a log
}

func (r receipts) conclusive() bool { return len(r.ids) > 0 || r.whole && !r.uploaded }

var receiptID = regexp.MustCompile(`Artifact ID (?:is )?(\d{1,18})\b`)

func (a *artifacts) readReceipts(ctx context.Context) (receipts, error) {
	var found receipts
	log, err := a.repo.jobLog(ctx, a.job.ID)
	if Denied(err) { // a runner that could not upload its log uploaded nothing else
		return receipts{whole: true}, nil
	}
	if err != nil {
		return found, err
	}
	defer log.Close()
	lines := bufio.NewReaderSize(io.LimitReader(log, run.MaxFileBytes), 64<<10)
	for {
		line, err := lines.ReadSlice('\n')
		if bytes.Contains(line, []byte("Artifact ")) && bytes.Contains(line, []byte("successfully")) {
			found.uploaded = true
			if match := receiptID.FindSubmatch(line); match != nil && len(found.ids) < run.MaxEntries {
				id, _ := strconv.ParseInt(string(match[1]), 10, 64) // 18 digits fit
				found.ids = append(found.ids, id)
			}
		}
		found.whole = found.whole || bytes.Contains(line, []byte("Cleaning up orphan processes"))
		if errors.Is(err, io.EOF) {
			return found, nil
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return found, err
		}
	}
}
