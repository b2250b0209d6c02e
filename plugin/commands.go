package plugin

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/command"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/retest"
)

// Of the commands whose events were lost, the latest maxMissed within missedWindow are carried out.
const (
	missedWindow = time.Hour
	maxMissed    = 5
)

// An errand is what one comment asks of a pass.
type errand struct {
	role    command.Role
	granted []command.Command // that act on the pull request
	refused []command.Command
	help    string // the prefix with which help was asked for

	judgeAgain bool
	reopen     bool // failed runs are needed although they have verdicts
	replayed   bool // an earlier pass applied the commands, and then failed
}

// commandsIn returns the commands of a comment that are the bot's to answer.
func (b *bot) commandsIn(c *handlers.Comment) []command.Command {
	if report.Marked(c.Body) {
		return nil
	}
	return slices.DeleteFunc(command.Parse(c.Body), func(c command.Command) bool {
		// Where Prow is, any other word after /triage may name a label.
		_, slip := c.Meant()
		return c.Verb == command.Unknown && c.Prefix == command.Short && len(b.opts.Buckets) > 0 && !slip
	})
}

// unacknowledged reports whether a comment is recent and has no reaction. An edited comment is not a new one.
func (b *bot) unacknowledged(c github.Comment) bool {
	return b.now().Sub(c.Created) < missedWindow && c.Updated.Equal(c.Created) && c.Reactions == 0
}

// missedCommands returns, as events, the commands among a pull request's
// comments that have had neither a reaction nor a reply.
func (b *bot) missedCommands(repo string, number int, comments []github.Comment) []handlers.Event {
	var missed []handlers.Event
	for _, c := range comments {
		told := &handlers.Comment{ID: c.ID, Pull: number, Author: c.Author, Body: c.Body}
		if b.unacknowledged(c) && len(b.commandsIn(told)) > 0 && !replied(comments, c.ID) {
			missed = append(missed, handlers.Event{Repo: repo, Comment: told})
		}
	}
	return missed[max(0, len(missed)-maxMissed):]
}

func replied(comments []github.Comment, to int64) bool {
	return slices.ContainsFunc(comments, func(c github.Comment) bool { return strings.HasPrefix(c.Body, report.ReplyMarker(to)) })
}

// takeCommands sorts a comment's commands by whether its writer may give them.
func (p *pass) takeCommands(ctx context.Context) error {
	c, e := p.event.Comment, &p.errand
	isOurs, err := p.isOurs(ctx)
	if err != nil || isOurs(c.Author) || slices.Contains(p.state.Answered, c.ID) {
		return err
	}
	commands := p.commandsIn(c)
	if slices.ContainsFunc(commands, func(c command.Command) bool { return c.Verb != command.Help }) {
		if p.pull, err = p.repo.Pull(ctx, p.number); err != nil {
			return err
		}
		if e.role, err = p.roleOf(ctx, c.Author); err != nil {
			return err
		}
	}
	for _, c := range commands {
		switch {
		case c.Mistake != "" || e.role < c.Entry().Needs:
			e.refused = append(e.refused, c)
		case c.Verb == command.Help:
			e.help = c.Prefix
		default:
			e.granted = append(e.granted, c)
			e.judgeAgain = e.judgeAgain || c.Verb == command.Judge
			e.reopen = e.judgeAgain || e.reopen || c.Verb == command.Explain
		}
	}
	if e.judgeAgain {
		p.rulebook.Forget(p.repo.Name())
	}
	p.thorough, e.replayed = true, slices.Contains(p.state.Applied, c.ID)
	return nil
}

func (p *pass) roleOf(ctx context.Context, login string) (command.Role, error) {
	maintainer, err := p.repo.IsMaintainer(ctx, login, p.pull.BaseRef)
	switch {
	case err != nil:
		return command.Anyone, err
	case maintainer:
		return command.Maintainer, nil
	case strings.EqualFold(login, p.pull.Author):
		return command.Author, nil
	}
	return command.Anyone, nil
}

func (p *pass) acknowledge(ctx context.Context) error {
	if err := p.repo.ThumbsUp(ctx, p.event.Comment.ID); !denied(err) {
		return err
	}
	return nil // the comment has been deleted, or the conversation locked
}

// applyCommands changes the state as the commands say. Only one pass may do so,
// since by the next the jobs that they name may be those of another commit.
func (p *pass) applyCommands() {
	comment := p.event.Comment
	if len(p.errand.granted) == 0 || p.errand.replayed {
		return
	}
	p.state.MarkApplied(comment.ID)
	for _, c := range p.errand.granted {
		switch c.Verb {
		case command.Pause:
			p.state.SetPause(comment.Author, comment.ID)
		case command.Resume:
			p.state.SetPause("", comment.ID)
		case command.Mark:
			for _, job := range p.state.Failed(c.Job) {
				job.Mark = &pull.Mark{Class: c.Class, Issue: c.Issue, By: comment.Author}
			}
		case command.Retest:
			for _, job := range p.state.Failed(c.Job) {
				job.Request = pull.Request{By: comment.Author, Maintainer: p.errand.role == command.Maintainer}
			}
		}
	}
}

// heedPause applies a pause that has been written but is still waiting for its
// own pass, so that no automatic retest overtakes it.
func (p *pass) heedPause(ctx context.Context) error {
	automatic := slices.ContainsFunc(p.plan.Calls, func(c retest.Call) bool { return p.plan.Decisions[c.Jobs[0].Key].By == "" })
	if !automatic || p.pull.Comments == 0 {
		return nil
	}
	comments, err := p.allComments(ctx)
	if err != nil {
		return err
	}
	for _, e := range p.missedCommands(p.repo.Name(), p.number, comments) {
		if !slices.ContainsFunc(p.commandsIn(e.Comment), func(c command.Command) bool { return c.Verb == command.Pause }) {
			continue
		}
		role, err := p.roleOf(ctx, e.Comment.Author)
		if err != nil {
			return err
		}
		if role >= command.Author {
			p.state.SetPause(e.Comment.Author, e.Comment.ID)
		}
	}
	p.plan = retest.Decide(p.situation(nil))
	return nil
}
