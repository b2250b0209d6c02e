package history

import (
	"context"
	"errors"
	"time"

	"github.com/citriage/ci-triage/internal/draft"
	"github.com/citriage/ci-triage/internal/filing"
	"github.com/citriage/ci-triage/internal/owner"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// Offer drafts a rule for a failed run and tries it on others. An unexplained one also gets a bug report.
func (h Stored) Offer(ctx context.Context, r store.Run, files owner.Files) (report.Offer, error) {
	desk := filing.Desk{History: h.Store, Scope: store.In(h.peers(r.Repository)...)}
	options := draftOptions(r.Verdict, files)
	drafted, err := desk.Draft(ctx, r.Verdict, options)
	if err != nil || r.Verdict.Class != rules.Unknown || r.Verdict.Cause == nil {
		return report.Offer{Draft: drafted}, err
	}
	group, err := desk.Impact(ctx, r, store.Fingerprint(r.Verdict), time.Time{})
	group.Owners = options.Owners
	return report.Offer{Draft: drafted, Report: new(group.BugReport())}, err
}

// Offer drafts a rule, which it has no runs to try on.
func (None) Offer(ctx context.Context, r store.Run, files owner.Files) (offer report.Offer, err error) {
	options := draftOptions(r.Verdict, files)
	if offer.Draft, err = draft.From(ctx, r.Verdict, options); errors.Is(err, draft.ErrNoCause) {
		return offer, nil
	}
	if r.Verdict.Class == rules.Unknown {
		offer.Report = new(filing.Group{Example: r, Owners: options.Owners}.BugReport())
	}
	return offer, err
}

func draftOptions(v *verdict.Verdict, files owner.Files) draft.Options {
	f := v.Blamed()
	return draft.Options{Owners: owner.Suggest(f, files), Rollback: f.History != nil && f.History.Rollback != nil}
}

// RollbackRule drafts a rule for a weighed failure that belongs to rollbacks, and that only general rules know. It may be empty.
func RollbackRule(ctx context.Context, v *verdict.Verdict) string {
	for _, f := range v.Failures {
		found, explained := v.Finding(f.Rule)
		if f.History == nil || f.History.Rollback == nil || explained && (found.Origin != verdict.BuiltIn || found.Issue != "") {
			continue
		}
		options := draft.Options{Owners: owner.Suggest(f, nil), Rollback: true, Line: new(f.Log.Quote(f.Message))}
		if f.Kind == verdict.FailedTest {
			options.Test, options.Line = &f, nil
		}
		drafted, _ := draft.From(ctx, v, options) // the note stands without a draft
		return drafted.YAML
	}
	return ""
}
