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
	reopen     bool                      // failed runs are needed although they have verdicts
	requests   map[string]retest.Request // by job key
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

// missedCommands returns, as events, a pull request's recent commands that have
// had neither a reaction nor a reply. An edited comment is not a new one.
func (b *bot) missedCommands(ctx context.Context, repo string, number int) ([]handlers.Event, error) {
	comments, err := b.github.Repo(repo).Comments(ctx, number)
	var missed []handlers.Event
	for _, c := range comments {
		told := &handlers.Comment{ID: c.ID, Pull: number, Author: c.Author, Body: c.Body}
		fresh := b.now().Sub(c.Created) < missedWindow && c.Updated.Equal(c.Created) && c.Reactions == 0
		if fresh && len(b.commandsIn(told)) > 0 && !replied(comments, c.ID) {
			missed = append(missed, handlers.Event{Repo: repo, Comment: told})
		}
	}
	return missed[max(0, len(missed)-maxMissed):], err
}

func replied(comments []github.Comment, to int64) bool {
	return slices.ContainsFunc(comments, func(c github.Comment) bool { return strings.HasPrefix(c.Body, report.ReplyMarker(to)) })
}

// takeCommands sorts a comment's commands by whether its writer may give them,
// and acknowledges those that will be carried out.
func (p *pass) takeCommands(ctx context.Context) error {
	c, e := p.event.Comment, &p.errand
	isOurs, err := p.isOurs(ctx)
	if err != nil || isOurs(c.Author) || slices.Contains(p.state.Answered, c.ID) {
		return err
	}
	commands := p.commandsIn(c)
	if slices.ContainsFunc(commands, func(c command.Command) bool { return c.Verb != command.Help }) {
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
	if len(e.granted) == 0 {
		return nil
	}
	if e.judgeAgain {
		p.rulebook.Forget(p.repo.Name())
	}
	p.thorough = true
	if _, err := p.ourComments(ctx); err != nil { // so that a deleted or edited table is mended
		return err
	}
	return p.acknowledge(ctx)
}

func (p *pass) roleOf(ctx context.Context, login string) (command.Role, error) {
	var err error
	if p.pull, err = p.repo.Pull(ctx, p.number); err != nil {
		return command.Anyone, err
	}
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
	if err := p.repo.React(ctx, p.event.Comment.ID, github.ThumbsUp); !denied(err) {
		return err
	}
	return nil // the comment has been deleted, or the conversation locked
}

// applyCommands changes the state as the commands say. Doing so twice changes nothing more.
func (p *pass) applyCommands() {
	comment := p.event.Comment
	p.errand.requests = map[string]retest.Request{}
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
				p.errand.requests[job.Key] = retest.Request{By: comment.Author, Maintainer: p.errand.role == command.Maintainer}
			}
		}
	}
}
