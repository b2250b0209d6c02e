package cli

import (
	"context"
	"fmt"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/triage"
	"github.com/citriage/ci-triage/internal/verdict"
)

// analyzeTarget judges a run, with the help of the passing run at an address unless that is empty.
func (p Process) analyzeTarget(ctx context.Context, judge *triage.Judge, t *target, address string) (*verdict.Verdict, error) {
	if address == "" {
		return judge.Analyze(ctx, t.Run)
	}
	pass, err := p.openTarget(ctx, address, t.Job)
	if err != nil {
		return nil, fmt.Errorf("--passing: %w", err)
	}
	defer pass.Close()
	switch {
	case pass.Result != "" && pass.Result != run.Passed:
		return nil, badInput("--passing: %s did not pass; its result is %q", address, pass.Result)
	case len(pass.Logs) == 0:
		return nil, badInput("--passing: %s has no log to compare with; give the job's log, or name the job with --job", address)
	}
	return judge.AnalyzeWith(ctx, t.Run, triage.Passing{Open: func(context.Context) *run.Run { return pass.Run }})
}
