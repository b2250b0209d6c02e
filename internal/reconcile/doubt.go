package reconcile

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/postpone"
	"github.com/citriage/ci-triage/internal/publish"
	"github.com/citriage/ci-triage/internal/pull"
)

// lastLook is how long after a doubtful write the comments are listed once
// more, for a duplicate that landed later than any should.
const lastLook = 4 * publish.LandingTime

// awaitDoubtfulWrites puts a pass off while a write may still be on its way,
// since looking for it now could miss it.
func awaitDoubtfulWrites(state *pull.State, now time.Time) error {
	sent := []time.Time{state.Doubted, state.Comment.Creating}
	for _, r := range state.Retests {
		if r.Outcome == pull.Intended {
			sent = append(sent, r.At)
		}
	}
	if landed := slices.MaxFunc(sent, time.Time.Compare).Add(publish.LandingTime); now.Before(landed) {
		return postpone.Until(landed, "waiting for a write to land")
	}
	return nil
}

// saveAfter saves the state however the writes went, in a shutdown too. It notes
// if the one that failed with err may yet land.
func (p pass) saveAfter(ctx context.Context, state *pull.State, err error) error {
	if errors.Is(err, github.ErrDoubtful) {
		state.Doubted = p.Now()
	}
	return errors.Join(err, p.Memory.Save(context.WithoutCancel(ctx), state))
}

// removeDuplicates clears up after doubtful writes. Otherwise it costs no call.
func (p pass) removeDuplicates(ctx context.Context, state *pull.State) error {
	if state.Doubted.IsZero() && !p.Thread.Listed() {
		return nil
	}
	if err := p.Thread.RemoveDuplicates(ctx, state.Comment.ID); err != nil {
		return err
	}
	if last := state.Doubted.Add(lastLook); p.Now().Before(last) {
		return p.Memory.Remind(ctx, last)
	}
	state.Doubted = time.Time{}
	return nil
}

// mustListComments reports whether what we remember having written may fall short of the truth.
func (p pass) mustListComments(v view, asked commands) bool {
	s := v.state
	doubtful := !s.Doubted.IsZero() || !s.Comment.Creating.IsZero() ||
		slices.ContainsFunc(s.Retests, func(r pull.Retest) bool { return r.Outcome == pull.Intended && r.Head == s.Head })
	// A command mends a table that has been deleted or edited.
	return doubtful || p.Stateless || len(asked.granted) > 0 || s.Comment.ID == 0 && v.pull.Comments != 0
}
