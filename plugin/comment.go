package plugin

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/command"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/retest"
	"github.com/citriage/ci-triage/rules"
)

// allComments lists the pull request's comments, once for each look at it.
func (p *pass) allComments(ctx context.Context) ([]github.Comment, error) {
	if p.comments == nil {
		all, err := p.repo.Comments(ctx, p.number)
		if err != nil {
			return nil, err
		}
		p.comments = &all
	}
	return *p.comments, nil
}

func (p *pass) ourComments(ctx context.Context) ([]github.Comment, error) {
	isOurs, err := p.isOurs(ctx)
	if err != nil {
		return nil, err
	}
	all, err := p.allComments(ctx)
	return slices.DeleteFunc(slices.Clone(all), func(c github.Comment) bool { return !isOurs(c.Author) }), err
}

// findSummary returns the comment that holds the table.
func findSummary(ours []github.Comment) (github.Comment, bool) {
	i := slices.IndexFunc(ours, func(c github.Comment) bool {
		return !strings.HasPrefix(c.Body, "/") && strings.Contains("\n"+c.Body, "\n"+report.SummaryMarker)
	})
	if i < 0 {
		return github.Comment{}, false
	}
	return ours[i], true
}

// mustListComments reports whether what we remember having written may fall short of the truth.
func (p *pass) mustListComments() bool {
	doubtful := !p.state.Comment.Creating.IsZero() ||
		slices.ContainsFunc(p.state.Retests, func(r pull.Retest) bool { return r.Outcome == pull.Intended && r.Head == p.state.Head })
	// A command mends a table that has been deleted or edited.
	return doubtful || p.stateless || len(p.errand.granted) > 0 || p.state.Comment.ID == 0 && p.pull.Comments != 0
}

func digest(body string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.TrimSpace(strings.ReplaceAll(body, "\r\n", "\n")))))
}

// comment writes the table, unless it is unwanted or already there.
func (p *pass) comment(ctx context.Context) error {
	c, err := p.compose(ctx)
	if err != nil {
		return err
	}
	p.body = c.Render()
	wanted := p.wantsComment(c)
	known := &p.state.Comment
	mayExist := wanted || p.stateless || !known.Creating.IsZero()
	if !p.opts.DryRun && (p.comments != nil || mayExist && p.mustListComments()) {
		ours, err := p.ourComments(ctx)
		if err != nil {
			return err
		}
		*known = pull.Comment{}
		if found, ok := findSummary(ours); ok {
			*known = pull.Comment{ID: found.ID, URL: found.URL, Digest: digest(found.Body)}
		}
	}
	// A comment that exists is kept true, unless comments have been turned off.
	kept := known.Digest != "" && (p.rules.Policy.Comment != rules.CommentNever || p.stateless)
	if !wanted && !kept || known.Digest == digest(p.body) {
		return nil
	}
	if known.ID != 0 {
		// Until the edit is known to have happened, the body could be either.
		known.Digest = "unknown"
		if err := p.memory.save(ctx, p.state); err != nil {
			return err
		}
		if _, err = p.repo.EditComment(ctx, known.ID, p.body); !errors.Is(err, github.ErrNotFound) {
			if err == nil {
				known.Digest = digest(p.body)
			}
			return err
		}
		if *known = (pull.Comment{}); !wanted { // somebody deleted it
			return nil
		}
	}
	return p.createComment(ctx)
}

func (p *pass) createComment(ctx context.Context) error {
	p.state.Comment = pull.Comment{Creating: p.now()}
	if err := p.memory.save(ctx, p.state); err != nil {
		return err
	}
	created, err := p.repo.CreateComment(ctx, p.number, p.body)
	switch {
	case err == nil:
		p.state.Comment = pull.Comment{ID: created.ID, URL: created.URL, Digest: digest(p.body)}
		return p.checkAuthor(ctx, created)
	case errors.Is(err, github.ErrDoubtful):
		p.state.Comment.Creating = p.now() // the wait for it to land starts now
	case ctx.Err() == nil:
		p.state.Comment.Creating = time.Time{}
	}
	return err
}

// checkAuthor fails if a comment of ours is not by the login that we look for.
// GitHub does not say whose an App's token is, and with no database a wrong
// guess would mean a new comment at each run.
func (p *pass) checkAuthor(ctx context.Context, created github.Comment) error {
	if !p.stateless || created.Author == "" {
		return nil
	}
	isOurs, err := p.isOurs(ctx)
	if err != nil || isOurs(created.Author) {
		return err
	}
	return ConfigError{fmt.Errorf("the token writes as %s: give that as the login, or the comment will not be found again", created.Author)}
}

// wantsComment reports whether there is reason to have a comment at all.
func (p *pass) wantsComment(c report.Comment) bool {
	if p.stateless && c.PausedBy != "" { // nothing else could remember it
		return true
	}
	mode := p.rules.Policy.Comment
	explained := slices.ContainsFunc(c.Rows, func(r report.Row) bool { return len(r.Causes()) > 0 || r.Mark != nil })
	// A retest of ours is always accounted for, also if it began before the table could be written.
	failing := slices.ContainsFunc(c.Rows, func(r report.Row) bool { return r.Standing == pull.Failing || p.state.RetestOf(r.Job) != nil })
	return mode != rules.CommentNever &&
		(c.Proposal != nil && c.Proposal.File != "" || failing && (mode == rules.CommentAlways || explained || len(c.Problems) > 0))
}

func (p *pass) compose(ctx context.Context) (report.Comment, error) {
	c := report.Comment{
		Head: p.state.Head, Prefix: p.prefix(), Policy: p.rules.Policy.Retest,
		PausedBy: p.state.PausedBy, Proposal: p.state.Proposal,
	}
	for _, problem := range p.rules.Problems {
		c.Problems = append(c.Problems, p.masker.Mask(problem))
	}
	for _, job := range p.state.Shown() {
		if job.Standing == pull.Failing && job.Verdict == nil { // still waiting for its artifacts
			continue
		}
		row, err := p.row(ctx, job)
		if err != nil {
			return c, err
		}
		c.Rows = append(c.Rows, row)
	}
	var err error
	if p.stateless {
		c.Packed, err = p.state.Pack()
	}
	return c, err
}

func (p *pass) row(ctx context.Context, job *pull.Job) (report.Row, error) {
	row := report.Row{Job: job, Decision: p.plan.Decisions[job.Key]}
	if entry := p.state.RetestOf(job); job.Standing == pull.Running && entry != nil && entry.Outcome == pull.Sent {
		// The row reads as it did when the retest was sent, which spares an edit.
		row.Decision = retest.Decision{Reason: retest.Done, By: entry.By, Used: entry.Ordinal}
	}
	var err error
	switch {
	case job.Verdict == nil:
	case job.Standing == pull.Passed:
		row.History.Flaky = flakyTests(ctx, job, unexplainedTests(job.Verdict))
	default:
		row.History, err = p.history.precedent(ctx, job, p.storedRun(job, job.Verdict))
	}
	return row, err
}

// prefix returns the spelling of the slash command that suits this pull request.
func (p *pass) prefix() string {
	if p.hasProwJobs() || len(p.state.Jobs) == 0 && len(p.opts.Buckets) > 0 {
		return command.Long
	}
	return command.Short
}
