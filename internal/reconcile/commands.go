package reconcile

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/command"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/report"
)

// Of the commands whose events were lost, the latest maxMissed within missedWindow are carried out.
const (
	missedWindow = time.Hour
	maxMissed    = 5
)

// commands are what one comment asks of a pass.
type commands struct {
	comment *handlers.Comment
	pull    github.Pull // zero if only help was asked for
	writer
	granted []command.Command // that act on the pull request
	refused []command.Command
	help    string // the prefix with which help was asked for
	// replayed says that an earlier pass applied them, and then failed.
	replayed bool
	// newRules stands for a command that nobody had to give.
	newRules bool
}

// commandsIn returns the commands of a comment that are the bot's to answer.
func (b *Bot) commandsIn(c *handlers.Comment) []command.Command {
	if report.Marked(c.Body) {
		return nil
	}
	return slices.DeleteFunc(command.Parse(c.Body), func(c command.Command) bool {
		// Where Prow is, any other word after /triage may name a label.
		_, slip := c.Meant()
		return c.Verb == command.Unknown && c.Prefix == command.Short && b.BesideProw && !slip
	})
}

// MissedCommands returns, as events, the recent commands among a pull request's
// comments that have had neither a reaction nor a reply. An edited comment is
// not a new one.
func (b *Bot) MissedCommands(repo string, number int, comments []github.Comment) []handlers.Event {
	var missed []handlers.Event
	for _, c := range comments {
		told := &handlers.Comment{ID: c.ID, Pull: number, Author: c.Author, Body: c.Body}
		unacknowledged := b.Now().Sub(c.Created) < missedWindow && c.Updated.Equal(c.Created) && c.Reactions == 0
		if unacknowledged && len(b.commandsIn(told)) > 0 && !replied(comments, c.ID) {
			missed = append(missed, handlers.Event{Repo: repo, Comment: told})
		}
	}
	return missed[max(0, len(missed)-maxMissed):]
}

func replied(comments []github.Comment, to int64) bool {
	return slices.ContainsFunc(comments, func(c github.Comment) bool { return strings.HasPrefix(c.Body, report.ReplyMarker(to)) })
}

// takeCommands sorts the event's commands, if any, by whether their writer may give them.
func (p pass) takeCommands(ctx context.Context, state *pull.State) (commands, error) {
	c := p.Event.Comment
	if c == nil || slices.Contains(state.Answered, c.ID) {
		return commands{}, nil
	}
	ours, err := p.Thread.IsOurs(ctx, c.Author)
	if err != nil || ours {
		return commands{}, err
	}
	asked, written := commands{comment: c, replayed: slices.Contains(state.Applied, c.ID)}, p.commandsIn(c)
	if slices.ContainsFunc(written, func(c command.Command) bool { return c.Verb != command.Help }) {
		if asked.pull, err = p.Thread.Repo.Pull(ctx, p.Thread.Number); err != nil {
			return commands{}, err
		}
		if asked.writer, err = p.writerOf(ctx, asked.pull, c.Author); err != nil {
			return commands{}, err
		}
	}
	for _, c := range written {
		switch {
		case c.Mistake != "" || asked.role < c.Entry().Needs:
			asked.refused = append(asked.refused, c)
		case c.Verb == command.Help:
			asked.help = c.Prefix
		default:
			asked.granted = append(asked.granted, c)
		}
	}
	return asked, nil
}

// A writer is what the writer of a comment is to its pull request.
type writer struct {
	role command.Role
	// unchecked says that they may be a maintainer after all.
	unchecked bool
}

func (p pass) writerOf(ctx context.Context, pr github.Pull, login string) (w writer, err error) {
	maintainer, err := p.Thread.Repo.IsMaintainer(ctx, login, pr.BaseRef)
	if w.unchecked = errors.Is(err, github.ErrPermissionHidden); w.unchecked {
		p.log.WithError(err).Warn("Only those in OWNERS count as maintainers: give the bot's account write permission, or sign in as an App.")
	} else if err != nil {
		return w, err
	}
	switch {
	case maintainer:
		w.role = command.Maintainer
	case strings.EqualFold(login, pr.Author):
		w.role = command.Author
	}
	return w, nil
}

func (asked commands) judgeAgain() bool {
	return asked.newRules || slices.ContainsFunc(asked.granted, func(c command.Command) bool { return commandHandlers[c.Verb].judgesAgain })
}

func (asked commands) reopen() bool {
	return asked.newRules || slices.ContainsFunc(asked.granted, func(c command.Command) bool { return commandHandlers[c.Verb].reopens })
}

// apply changes the state as the commands say. Only one pass may do so, since
// by the next the jobs that they name may be those of another commit.
func (asked commands) apply(state *pull.State) {
	if len(asked.granted) == 0 || asked.replayed {
		return
	}
	state.MarkApplied(asked.comment.ID)
	for _, c := range asked.granted {
		if apply := commandHandlers[c.Verb].apply; apply != nil {
			apply(state, c, asked)
		}
	}
}

// heedPause applies a pause that has been written but is still waiting for its
// own pass, so that no automatic retest overtakes it.
func (p pass) heedPause(ctx context.Context, v view) error {
	comments, err := p.Thread.All(ctx)
	if err != nil {
		return err
	}
	for _, e := range p.MissedCommands(p.Thread.Repo.Name(), p.Thread.Number, comments) {
		if !slices.ContainsFunc(p.commandsIn(e.Comment), func(c command.Command) bool { return c.Verb == command.Pause }) {
			continue
		}
		w, err := p.writerOf(ctx, v.pull, e.Comment.Author)
		if err != nil {
			return err
		}
		if w.role >= command.Author {
			v.state.SetPause(e.Comment.Author, e.Comment.ID)
		}
	}
	return nil
}
