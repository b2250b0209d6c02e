package plugin

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/command"
	"github.com/citriage/ci-triage/internal/draft"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/retest"
	"github.com/citriage/ci-triage/internal/verdict"
)

// Anyone can draw help or a refusal, so a pull request gets only so many in replyWindow.
const (
	replyWindow = time.Hour
	maxHelps    = 1
	maxRefusals = 5 // to others than its author and maintainers
)

// maxAnswers bounds the jobs that one explain or draft covers, since each is read again.
const maxAnswers = 5

// answer posts the one reply to a comment's commands, if they call for one.
func (p *pass) answer(ctx context.Context) error {
	e := p.errand
	if len(e.granted)+len(e.refused) == 0 && e.help == "" {
		return nil
	}
	asked := p.event.Comment.ID
	ours, err := p.ourComments(ctx)
	if err != nil {
		return err
	}
	if !replied(ours, asked) {
		answers, err := p.answers(ctx, ours)
		if err != nil {
			return err
		}
		if len(answers) > 0 {
			if _, err := p.repo.CreateComment(ctx, p.number, report.Reply(asked, answers)); err != nil {
				return err
			}
		}
	}
	// The reaction comes last, since a command that has one is never looked for again.
	if len(e.granted) > 0 {
		if err := p.acknowledge(ctx); err != nil {
			return err
		}
	}
	p.state.MarkAnswered(asked)
	return nil
}

func (p *pass) answers(ctx context.Context, ours []github.Comment) ([]string, error) {
	lately := func(marker string) int {
		return len(slices.DeleteFunc(slices.Clone(ours), func(c github.Comment) bool {
			old := !c.Created.IsZero() && p.now().Sub(c.Created) > replyWindow
			return old || !strings.Contains(c.Body, marker)
		}))
	}
	var answers []string
	e := p.errand
	if len(e.refused) > 0 && (e.role > command.Anyone || lately(report.RefusalMarker) < maxRefusals) {
		answers = append(answers, report.Refusal(e.refused[0]))
	}
	if e.help != "" && lately(report.HelpMarker) < maxHelps {
		if err := p.acknowledge(ctx); err != nil {
			return nil, err
		}
		if len(p.opts.Buckets) > 0 {
			e.help = command.Long
		}
		answers = append(answers, report.Help(e.help))
	}
	for _, c := range e.granted {
		more, err := p.answersTo(ctx, c)
		if err != nil {
			return nil, err
		}
		answers = append(answers, more...)
	}
	return slices.Compact(answers), nil
}

func (p *pass) answersTo(ctx context.Context, c command.Command) ([]string, error) {
	jobs := p.state.Failed(c.Job)
	switch {
	case !p.pull.Open:
		return []string{report.Closed}, nil
	case c.Verb == command.Judge || c.Verb == command.Pause || c.Verb == command.Resume:
		return nil, nil
	case len(jobs) == 0:
		return []string{report.NoSuchJob(p.state.Failed(""))}, nil
	}
	var answers []string
	for _, job := range jobs {
		if len(answers) == maxAnswers {
			return append(answers, report.MoreJobs), nil
		}
		answer, err := p.answerOn(ctx, c, job)
		if err != nil {
			return nil, err
		}
		if answer != "" {
			answers = append(answers, answer)
		}
	}
	return answers, nil
}

func (p *pass) answerOn(ctx context.Context, c command.Command, job *pull.Job) (string, error) {
	wording := report.Comment{Prefix: p.prefix(), Policy: p.rules.Policy.Retest}
	switch c.Verb {
	case command.Mark:
		if job.Mark == nil { // it was meant for an earlier run
			return "", nil
		}
		return "", p.history.marked(ctx, p.repo.Name(), job)
	case command.Retest:
		d := p.plan.Decisions[job.Key]
		// Why an earlier pass did not retest is not known any more, and the table says how things stand.
		if !p.errand.replayed && (d.Reason != retest.Done || !p.askedNow(job)) {
			return wording.NotRetested(job, d), nil
		}
		return "", nil
	case command.Draft:
		if job.Verdict == nil {
			return report.Drafted(job, ""), nil
		}
		yaml, err := draft.FromVerdict(ctx, job.Verdict)
		if errors.Is(err, draft.ErrNoCause) {
			err = nil
		}
		return report.Drafted(job, yaml), err
	}
	explanation, err := p.explain(ctx, job)
	if err != nil {
		return "", err
	}
	explained := *job
	explained.Verdict = explanation.Verdict
	return wording.Explained(report.Row{Job: &explained, Decision: p.plan.Decisions[job.Key]}, explanation), nil
}

// askedNow reports whether it was this comment that had the job retested.
func (p *pass) askedNow(job *pull.Job) bool {
	entry := p.state.RetestOf(job)
	return entry != nil && entry.By == p.event.Comment.Author && !entry.At.Before(p.received)
}

// explain reads a job's run again, to show how today's rules fare on it.
func (p *pass) explain(ctx context.Context, job *pull.Job) (*verdict.Explanation, error) {
	f := p.failures[job.Run]
	if f == nil { // its workflow is running again
		return &verdict.Explanation{Verdict: job.Verdict}, nil
	}
	e, err := f.open(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { _ = e.close() }() // it only discards downloads
	return p.rules.Judge.Explain(ctx, e.Run, "")
}
