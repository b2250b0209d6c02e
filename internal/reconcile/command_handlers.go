package reconcile

import (
	"context"

	"github.com/citriage/ci-triage/internal/command"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/retest"
	"github.com/citriage/ci-triage/internal/verdict"
)

// A commandHandler carries out one row of [command.Catalog]. Any field may be left out.
type commandHandler struct {
	judgesAgain bool // with today's rules
	reopens     bool // it needs failed runs that already have their verdicts
	// apply changes the state before retests are decided.
	apply func(*pull.State, command.Command, commands)
	// answer runs afterwards, for each job that the command names. Its text goes in the reply.
	answer func(pass, context.Context, question) (string, error)
}

// A question is a command, as it concerns one failing job.
type question struct {
	view
	job   *pull.Job
	asked commands
}

var commandHandlers = map[command.Verb]commandHandler{
	command.Judge:   {judgesAgain: true, reopens: true},
	command.Explain: {reopens: true, answer: pass.explain},
	command.Draft:   {answer: pass.draft},
	command.Retest:  {apply: requestRetest, answer: pass.sayIfNotRetested},
	command.Pause:   {apply: pause},
	command.Resume:  {apply: resume},
	command.Mark:    {apply: mark, answer: pass.recordMark},
}

// jobsOf returns the jobs that a command is about.
func jobsOf(s *pull.State, c command.Command) []*pull.Job {
	if c.Verb == command.Mark {
		return s.Markable(c.Job)
	}
	return s.Failed(c.Job)
}

func pause(s *pull.State, _ command.Command, asked commands) {
	s.SetPause(asked.comment.Author, asked.comment.ID)
}

func resume(s *pull.State, _ command.Command, asked commands) { s.SetPause("", asked.comment.ID) }

func mark(s *pull.State, c command.Command, asked commands) {
	for _, job := range jobsOf(s, c) {
		s.SetMark(job, pull.Mark{Class: c.Class, Issue: c.Issue, By: asked.comment.Author})
	}
}

func (p pass) recordMark(ctx context.Context, q question) (string, error) {
	if q.job.Mark == nil { // it was meant for an earlier run
		return "", nil
	}
	return "", p.History.Marked(ctx, p.Thread.Repo.Name(), q.job)
}

func requestRetest(s *pull.State, c command.Command, asked commands) {
	for _, job := range jobsOf(s, c) {
		job.Request = pull.Request{By: asked.comment.Author, Maintainer: asked.role == command.Maintainer}
	}
}

func (p pass) sayIfNotRetested(_ context.Context, q question) (string, error) {
	d, entry := q.plan.Decisions[q.job.Key], q.state.RetestOf(q.job)
	byThisComment := entry != nil && entry.By == q.asked.comment.Author && !entry.At.Before(p.Received)
	// Why an earlier pass did not retest is not known any more, and the table says how things stand.
	if q.asked.replayed || d.Reason == retest.Done && byThisComment {
		return "", nil
	}
	return p.wording(q.view).NotRetested(q.job, d), nil
}

// draft offers a rule and, with a history, a bug report.
func (p pass) draft(ctx context.Context, q question) (string, error) {
	if q.job.Verdict == nil {
		return report.Drafted(q.job, report.Offer{}), nil
	}
	const maxOwnersBytes = 3 << 20 // GitHub's limit for CODEOWNERS
	repo := p.Thread.Repo
	offer, err := p.History.Offer(ctx, p.storedRun(q.view, q.job, q.job.Judged()), func(path string) []byte {
		text, _ := repo.File(ctx, path, q.pull.BaseRef, maxOwnersBytes) // a suggestion can do without
		return text
	})
	if r := offer.Report; r != nil {
		offer.Form = p.Trackers.Form(q.pull.RepositoryPage(), r.Title(), r.Body())
	}
	return report.Drafted(q.job, offer), err
}

// explain reads a job's run again, to show how today's rules fare on it.
func (p pass) explain(ctx context.Context, q question) (string, error) {
	explanation := &verdict.Explanation{Verdict: q.job.Verdict}
	if f, found := q.failures[q.job.Run]; found { // it is not while its workflow runs again
		opened, err := f.Open(ctx)
		if err != nil {
			return "", err
		}
		defer opened.Close()
		if explanation, err = q.rules.Judge.Explain(ctx, opened.Run, ""); err != nil {
			return "", err
		}
	}
	explained := q.job.AsWeighed()
	if was, is := q.job.Verdict, explanation.Verdict; was == nil || was.Class != is.Class || was.Fingerprint != is.Fingerprint {
		explained.Verdict, explained.Weighed = is, nil // the rules have changed since
	}
	return p.wording(q.view).Explained(report.Row{Job: explained, Decision: q.plan.Decisions[q.job.Key]}, explanation), nil
}
