package server

import (
	"context"
	"errors"
	"time"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/postpone"
	"github.com/citriage/ci-triage/internal/publish"
	"github.com/citriage/ci-triage/internal/store"
)

// keepIssue brings one of our issues up to date, under the lease on key. The
// lease's document holds the time at which a doubtful write will have landed.
func (s *Server) keepIssue(ctx context.Context, key, repo string, compose func(context.Context) (publish.Issue, error)) error {
	return s.store.WithLease(ctx, s.documentKey(key), func(ctx context.Context, lease *store.Lease) error {
		saved, err := lease.Load(ctx)
		if err != nil {
			return err
		}
		var landed time.Time
		if landed.UnmarshalText(saved) == nil && s.Now().Before(landed) {
			return postpone.Until(landed, "waiting for a write to land")
		}
		issue, err := compose(ctx)
		if err != nil {
			return err
		}
		if err = publish.WriteIssue(ctx, s.GitHub.Repo(repo), issue); errors.Is(err, github.ErrDoubtful) {
			landed = s.Now().Add(publish.LandingTime)
			err = errors.Join(err, lease.Save(context.WithoutCancel(ctx), []byte(landed.Format(time.RFC3339Nano))))
		}
		return err
	})
}
