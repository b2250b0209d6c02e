package reconcile

import (
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/postpone"
	"github.com/citriage/ci-triage/internal/publish"
	"github.com/citriage/ci-triage/internal/pull"
)

// awaitDoubtfulWrites puts a pass off while a write may still be on its way,
// since looking for it now could miss it.
func awaitDoubtfulWrites(state *pull.State, now time.Time) error {
	latest := state.Comment.Creating
	for _, r := range state.Retests {
		if r.Outcome == pull.Intended && r.At.After(latest) {
			latest = r.At
		}
	}
	if landed := latest.Add(publish.LandingTime); now.Before(landed) {
		return postpone.Until(landed, "waiting for a write to land")
	}
	return nil
}

// mustListComments reports whether what we remember having written may fall short of the truth.
func (p pass) mustListComments(v view, asked commands) bool {
	s := v.state
	doubtful := !s.Comment.Creating.IsZero() ||
		slices.ContainsFunc(s.Retests, func(r pull.Retest) bool { return r.Outcome == pull.Intended && r.Head == s.Head })
	// A command mends a table that has been deleted or edited.
	return doubtful || p.Stateless || len(asked.granted) > 0 || s.Comment.ID == 0 && v.pull.Comments != 0
}
