package reconcile

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/command"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/report"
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
func (p pass) answer(ctx context.Context, v view, asked commands) error {
	if len(asked.granted)+len(asked.refused) == 0 && asked.help == "" {
		return nil
	}
	id := asked.comment.ID
	ours, err := p.Thread.Ours(ctx)
	if err != nil {
		return err
	}
	if !replied(ours, id) {
		answers, err := p.answers(ctx, v, asked, ours)
		if err != nil {
			return err
		}
		if len(answers) > 0 {
			if _, err := p.Thread.Repo.CreateComment(ctx, p.Thread.Number, report.Reply(id, answers)); err != nil {
				return err
			}
		}
	}
	// The reaction comes last, since a command that has one is never looked for again.
	if len(asked.granted) > 0 {
		if err := acknowledge(ctx, p.Thread.Repo, id); err != nil {
			return err
		}
	}
	v.state.MarkAnswered(id)
	return nil
}

func acknowledge(ctx context.Context, repo *github.Repo, comment int64) error {
	if err := repo.ThumbsUp(ctx, comment); !github.Denied(err) {
		return err
	}
	return nil // the comment has been deleted, or the conversation locked
}

func (p pass) answers(ctx context.Context, v view, asked commands, ours []github.Comment) ([]string, error) {
	lately := func(marker string) int {
		return len(slices.DeleteFunc(slices.Clone(ours), func(c github.Comment) bool {
			old := !c.Created.IsZero() && p.Now().Sub(c.Created) > replyWindow
			return old || !strings.Contains(c.Body, marker)
		}))
	}
	var answers []string
	if len(asked.refused) > 0 && (asked.role > command.Anyone || lately(report.RefusalMarker) < maxRefusals) {
		answers = append(answers, report.Refusal(asked.refused[0], asked.unchecked))
	}
	if prefix := asked.help; prefix != "" && lately(report.HelpMarker) < maxHelps {
		if err := acknowledge(ctx, p.Thread.Repo, asked.comment.ID); err != nil {
			return nil, err
		}
		if p.BesideProw {
			prefix = command.Long
		}
		answers = append(answers, report.Help(prefix))
	}
	for _, c := range asked.granted {
		more, err := p.answersTo(ctx, v, c, asked)
		if err != nil {
			return nil, err
		}
		answers = append(answers, more...)
	}
	return slices.Compact(answers), nil
}

func (p pass) answersTo(ctx context.Context, v view, c command.Command, asked commands) ([]string, error) {
	jobs, answerOn := jobsOf(v.state, c), commandHandlers[c.Verb].answer
	switch {
	case !v.pull.Open:
		return []string{report.Closed}, nil
	case answerOn == nil:
		return nil, nil
	case len(jobs) == 0:
		return []string{report.NoSuchJob(v.state.Failed(""))}, nil
	}
	var answers []string
	for _, job := range jobs {
		if len(answers) == maxAnswers {
			return append(answers, report.MoreJobs), nil
		}
		answer, err := answerOn(p, ctx, question{v, job, asked})
		if err != nil {
			return nil, err
		}
		if answer != "" {
			answers = append(answers, answer)
		}
	}
	return answers, nil
}
