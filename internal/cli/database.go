package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/citriage/ci-triage/internal/history"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/tracker"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/plugin"
	"github.com/citriage/ci-triage/rules"
)

// openStore opens a database. One that is refused is the user's to mend.
func (p Process) openStore(ctx context.Context, dsn string, opts store.Options) (*store.Store, error) {
	opts.Now = p.Now
	s, err := store.Open(ctx, dsn, opts)
	if errors.Is(err, store.ErrRefused) {
		return nil, inputError{err}
	}
	return s, err
}

// openTrackers returns the listed trackers, which say on standard error when one is away.
func (p Process) openTrackers(listed []string) (*tracker.Trackers, error) {
	trackers, err := tracker.New(listed, p.warnings(), p.Now)
	if err != nil {
		return nil, inputError{err}
	}
	return trackers, nil
}

// weighAndRecord adds the runs that were judged at an address to history, and returns
// their verdicts weighed with all else in it. With an error, some are as they were.
func (p Process) weighAndRecord(ctx context.Context, dsn, address string, judged []judgedTarget, policy rules.Policy, trackers *tracker.Trackers) ([]*verdict.Verdict, error) {
	var verdicts []*verdict.Verdict
	for _, j := range judged {
		verdicts = append(verdicts, j.verdict)
	}
	db, err := p.openStore(ctx, dsn, store.Options{})
	if err != nil {
		return verdicts, err
	}
	trackers.Remember = db.SaveBug
	defer func() { trackers.Remember = nil }()
	for i, j := range judged {
		trackers.Look(ctx, j.repo, j.verdict.Issues())
		r := j.record(address)
		var lookupErr error
		verdicts[i], lookupErr = history.Weigh(ctx, history.Stored{Store: db}, history.Query{Run: r, NoLearning: !policy.LearnedRetests})
		err = errors.Join(err, lookupErr, db.Record(ctx, r), savePath(ctx, db, r.ID, address))
	}
	return verdicts, errors.Join(err, db.Close())
}

// savePath notes where a run is, if that is on this machine, for "rules apply" to read it again.
func savePath(ctx context.Context, db *store.Store, id, address string) error {
	if address == "" || address == "-" || urlScheme.MatchString(address) {
		return nil
	}
	path, err := filepath.Abs(address)
	if err != nil {
		return fmt.Errorf("finding %s: %w", address, err)
	}
	return db.SavePath(ctx, id, path)
}

// record describes a run that was judged at an address.
func (j judgedTarget) record(address string) store.Run {
	r := store.Run{
		ID: j.id, Repository: j.refs.Repo, Job: j.Job, Pull: j.refs.Pull, Author: j.refs.Author,
		Branch: j.refs.BaseRef, Commit: cmp.Or(j.refs.HeadSHA, j.refs.BaseSHA), URL: j.URL,
		Started: j.Started, Finished: j.Finished, Result: j.Result, Verdict: j.verdict,
	}
	if r.ID == "" {
		r.ID = localID(address, j)
	}
	if r.Job == "" && address == "-" {
		r.Job = stdinName
	} else if r.Job == "" {
		r.Job = filepath.Base(address)
	}
	return r
}

const localPrefix = "local-"

// localID names a run that has no address of its own, so that judging it again
// replaces its record, while a new log at the same path adds one.
func localID(path string, j judgedTarget) string {
	hash := sha256.New()
	if info, err := os.Stat(path); err == nil && (info.IsDir() || info.Mode().IsRegular()) {
		absolute, _ := filepath.Abs(path)
		fmt.Fprint(hash, absolute, cmp.Or(j.Started, j.Finished, info.ModTime()).UTC())
		if j.inArchive {
			fmt.Fprint(hash, j.Job)
		}
	} else { // a pipe is known only by what came through it
		fmt.Fprint(hash, j.Job, j.verdict.Excerpt, j.verdict.Failures)
	}
	return fmt.Sprintf("%s%x", localPrefix, hash.Sum(nil)[:8])
}

// historyOptions are the flags of the commands that report on history.
type historyOptions struct {
	database string
	days     int
	format   textOrJSON
}

func (o *historyOptions) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&o.database, "database", plugin.DefaultDatabase, "the history to read: a `FILE` or a postgres:// URL")
	flags.IntVar(&o.days, "days", 0, "count only the last `N` days, today included (default: all of history)")
	o.format.register(cmd)
}

// since checks the options, and returns the start of the period that they name.
func (o historyOptions) since(now time.Time) (time.Time, error) {
	const maxDays = 36500
	switch {
	case o.days < 0 || o.days > maxDays:
		return time.Time{}, badInput("--days %d is not from 1 to %d", o.days, maxDays)
	case o.days == 0:
		return time.Time{}, nil
	}
	return now.UTC().AddDate(0, 0, 1-o.days).Truncate(store.Day), nil
}
