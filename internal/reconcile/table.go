package reconcile

import (
	"cmp"
	"context"
	"slices"

	"github.com/citriage/ci-triage/internal/command"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/history"
	"github.com/citriage/ci-triage/internal/publish"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/retest"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// publish writes the table and the labels, and returns the table.
func (p pass) publish(ctx context.Context, v view, asked commands) (string, error) {
	// With no database, the verdict that is awaited may be one that the table already shows.
	if p.Stateless && v.state.AwaitsVerdict() && !p.Preview {
		return "", nil
	}
	c, err := p.compose(ctx, v)
	if err != nil {
		return "", err
	}
	if p.Preview {
		c.Packed = ""
		return c.Render(), nil
	}
	table := publish.Table{
		Body: c.Render(), Known: v.state.Comment, CheckAuthor: p.Stateless, DryRun: p.DryRun, Now: p.Now,
		// With no database, nothing but the comment could remember a pause.
		Wanted: wantsComment(c, v) || p.Stateless && c.PausedBy != "",
		Frozen: v.rules.Policy.Comment == rules.CommentNever && !p.Stateless,
		Remember: func(ctx context.Context, known pull.Comment) error {
			v.state.Comment = known
			return p.Memory.Save(ctx, v.state)
		},
	}
	mayExist := table.Wanted || p.Stateless || !table.Known.Creating.IsZero() || !v.state.Doubted.IsZero()
	table.Unsure = mayExist && p.mustListComments(v, asked)
	v.state.Comment, err = p.Thread.WriteTable(ctx, table)
	if err == nil && v.rules.Policy.Labels {
		err = p.unlessDenied(publish.WriteLabels(ctx, p.Thread.Repo, v.pull, v.state), "Could not set labels.")
	}
	if err == nil && v.rules.Policy.CheckRun && len(c.Rows) > 0 {
		err = p.unlessDenied(publish.WriteCheck(ctx, p.Thread.Repo, v.state.Head, c.Check()), "Could not write the check run, which takes an App's token with checks: write.")
	}
	return table.Body, err
}

// unlessDenied turns a refusal into a warning, since such a token still comments and retests.
func (p pass) unlessDenied(err error, warning string) error {
	if github.Denied(err) {
		p.log.WithError(err).Warn(warning)
		return nil
	}
	return err
}

// wantsComment reports whether there is reason to have a comment at all.
func wantsComment(c report.Comment, v view) bool {
	mode := v.rules.Policy.Comment
	explained := slices.ContainsFunc(c.Rows, func(r report.Row) bool { return len(r.Causes()) > 0 || r.Mark != nil })
	// A retest of ours is always accounted for, also if it began before the table could be written.
	failing := slices.ContainsFunc(c.Rows, func(r report.Row) bool { return r.Standing == pull.Failing || v.state.RetestOf(r.Job) != nil })
	return mode != rules.CommentNever &&
		(c.Proposal != nil && c.Proposal.File != "" || failing && (mode == rules.CommentAlways || explained || len(c.Problems) > 0))
}

func (p pass) compose(ctx context.Context, v view) (c report.Comment, err error) {
	c = p.wording(v)
	c.Head, c.PausedBy, c.Proposal = v.state.Head, v.state.PausedBy, v.state.Proposal
	c.Source = report.Source{Repository: v.pull.RepositoryPage(), Commit: v.state.Head, Changed: *cmp.Or(v.state.Changed, &verdict.ChangedFiles{})}
	for _, problem := range v.rules.Problems {
		c.Problems = append(c.Problems, p.Masker.Mask(problem))
	}
	for _, job := range v.state.Shown() {
		if job.Standing == pull.Failing && job.Verdict == nil { // still waiting for its artifacts
			continue
		}
		row, err := p.row(ctx, v, job)
		if err != nil {
			return c, err
		}
		c.Rows = append(c.Rows, row)
	}
	if p.Stateless {
		c.Packed, err = v.state.Pack()
	}
	return c, err
}

// wording returns an empty comment, with the spelling of the slash command that suits the pull request.
func (p pass) wording(v view) report.Comment {
	c := report.Comment{Prefix: command.Short, Policy: v.rules.Policy.Retest}
	if v.state.HasProwJobs() || len(v.state.Jobs) == 0 && p.BesideProw {
		c.Prefix = command.Long
	}
	return c
}

func (p pass) row(ctx context.Context, v view, job *pull.Job) (row report.Row, err error) {
	row = report.Row{Job: job.AsWeighed(), Decision: v.plan.Decisions[job.Key]}
	if entry := v.state.RetestOf(job); job.Standing == pull.Running && entry != nil && entry.Outcome == pull.Sent {
		// The row reads as it did when the retest was sent, which spares an edit.
		row.Decision = retest.Decision{Reason: retest.Done, By: entry.By, Used: entry.Ordinal}
	}
	switch {
	case job.Verdict == nil:
	case job.Standing == pull.Passed:
		row.History.Flaky = history.Mended(ctx, job)
	default:
		row.History, err = p.History.Precedent(ctx, job, p.storedRun(v, job, job.Verdict))
		row.History.RollbackRule = history.RollbackRule(ctx, job.Judged())
	}
	return row, err
}
