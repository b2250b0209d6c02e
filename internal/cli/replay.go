package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/citriage/ci-triage/internal/history"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/triage"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// replayBatch is how many runs share a transaction. It keeps one short enough
// for a server to use the database meanwhile.
const replayBatch = 100

type replayOptions struct {
	database, rules string
	format          textOrJSON
}

func (p Process) replayCommand() *cobra.Command {
	var o replayOptions
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Say what the bot would have done with a history of runs",
		Long: `Judge a history of runs in order, each knowing only those before it, as the bot
would have. Nothing is posted.

FILE, or - for standard input, has one JSON object a line:

  {"id": "17", "repo": "org/app", "job": "unit", "started": "2026-03-02T08:01:00Z", "result": "failed",
   "commit": "4c3f9d5", "branch": "main", "pull": 12, "path": "logs/17.log"}

The first five are required, and result is passed or failed. path is a log or a
run's directory, relative to FILE. A run with a branch and no pull is a run of
that branch. url, author, and "stranger": true for a fork's author who has no
write access, may be added.`,
		Example: `  ci-triage replay runs.jsonl
  ci-triage replay runs.jsonl --database ci-triage.db --format json`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("replay takes one FILE, not %d", len(args))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return p.replay(cmd.Context(), args[0], o) },
	}
	cmd.Flags().StringVar(&o.database, "database", "", "record the runs in the history at this `FILE` or postgres:// URL (default: in memory)")
	cmd.Flags().StringVar(&o.rules, "rules", "", "a rule `FILE` to layer over the built-in packs")
	o.format.register(cmd)
	return cmd
}

func (p Process) replay(ctx context.Context, file string, o replayOptions) (err error) {
	runs, err := p.readRunList(file)
	if err != nil {
		return err
	}
	set, err := p.loadRules(o.rules)
	if err != nil {
		return err
	}
	r := replayer{Process: p, file: file, policy: set.Policy}
	if r.judge, err = triage.Compile(set, p.masker()); err != nil {
		return err
	}
	if o.database == "" {
		end := runs[len(runs)-1].Started
		r.store, err = store.OpenMemory(ctx, store.Options{Now: func() time.Time { return end }})
	} else {
		r.store, err = p.openStore(ctx, o.database, store.Options{})
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.store.Close()) }()

	summary := newReplaySummary(runs, set.Policy)
	err = r.play(ctx, runs, func(i int, v *verdict.Verdict) error {
		if !o.format.json {
			summary.add(i, v)
			return nil
		}
		return report.WriteJSONLine(p.Stdout, struct {
			ID      string           `json:"id"`
			Verdict *verdict.Verdict `json:"verdict"`
		}{runs[i].ID, v})
	})
	if err != nil || o.format.json {
		return err
	}
	return summary.page().print(p.Stdout)
}

type replayer struct {
	Process
	file   string
	judge  *triage.Judge
	policy rules.Policy
	store  *store.Store
}

// play records each run, and gives the weighed verdict of each failed one to emit.
func (r replayer) play(ctx context.Context, runs []listedRun, emit func(int, *verdict.Verdict) error) error {
	var batch []store.Run
	for i, listed := range runs {
		record, err := r.read(ctx, listed)
		if err != nil {
			return fmt.Errorf("%s:%d: %w", r.file, listed.line, err)
		}
		if record.Verdict != nil || len(batch) == replayBatch {
			if err := r.store.RecordAll(ctx, batch); err != nil {
				return fmt.Errorf("recording runs: %w", err)
			}
			batch = batch[:0]
		}
		if batch = append(batch, record); record.Verdict == nil {
			continue
		}
		if err := savePath(ctx, r.store, record.ID, listed.path); err != nil {
			return err
		}
		// Runs that began in the same instant count in the file's order.
		query := history.Query{Run: record, Before: record.Started.Add(time.Millisecond), NoLearning: !r.policy.LearnedRetests}
		weighed, err := history.Weigh(ctx, history.Stored{Store: r.store}, query)
		if err == nil {
			err = emit(i, weighed)
		}
		if err != nil {
			return err
		}
	}
	return r.store.RecordAll(ctx, batch)
}

// read gives a failed run its verdict, and a passed one its tests.
func (r replayer) read(ctx context.Context, listed listedRun) (record store.Run, err error) {
	record, opened := listed.Run, new(run.Run)
	if listed.path != "" {
		t, err := r.openTarget(ctx, listed.path, listed.Job)
		if err != nil {
			return record, err
		}
		defer t.Close()
		opened = t.Run
	}
	opened.Job, opened.Result, opened.Started = listed.Job, listed.Result, listed.Started
	if record.URL != "" {
		opened.URL = record.URL
	}
	record.URL = opened.URL
	if listed.Result == run.Failed {
		record.Verdict, err = r.judge.Analyze(ctx, opened)
	} else if record.Tests, err = r.judge.Results(ctx, opened); err != nil && ctx.Err() == nil {
		fmt.Fprintf(r.Stderr, "ci-triage: %s:%d: not all tests are counted: %s\n", r.file, listed.line, report.Printable(err.Error()))
		err = nil
	}
	return record, err
}
