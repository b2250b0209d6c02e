package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/citriage/ci-triage/internal/dashboard"
	"github.com/citriage/ci-triage/internal/prow"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/store"
)

// FindForLens returns the run that Deck names: as it was recorded, or else judged now with the
// operator's rules. It reads only the allowed buckets, and records nothing.
func (s *Server) FindForLens(ctx context.Context, source string) (store.Run, error) {
	refusal := fmt.Errorf("%w: it is in none of the buckets that it was given", dashboard.ErrNotForLens)
	for _, address := range s.lensAddresses(source) {
		l, err := prow.ParseURL(address)
		if err != nil || l.Build == "" || !s.config.Prow.Buckets.Allows(l) {
			continue
		}
		if recorded, err := s.store.Run(ctx, l.ID()); !errors.Is(err, store.ErrNotFound) {
			return recorded, err
		}
		opened, err := s.config.Prow.Buckets.Open(ctx, l)
		switch {
		case err != nil:
			return store.Run{}, err
		case opened.Empty:
			refusal = fmt.Errorf("%w: it has no artifacts", dashboard.ErrNotForLens)
			continue
		case !opened.HasFinished:
			return store.Run{}, fmt.Errorf("%w until it has finished", dashboard.ErrNotForLens)
		}
		r := store.Run{Job: opened.Job, Started: opened.Started, At: cmp.Or(opened.Finished, s.Now())}
		if opened.Result == run.Failed {
			r.Verdict, err = s.Rules.Operator().Judge.Analyze(ctx, opened.Run)
		}
		return r, err
	}
	return store.Run{}, refusal
}

// lensAddresses returns where a run may be. Deck names one by its storage, or by its job and
// build, which give a place only if it is of no pull request.
func (s *Server) lensAddresses(source string) (addresses []string) {
	switch kind, rest, _ := strings.Cut(strings.Trim(source, "/"), "/"); kind {
	case "gcs", "gs":
		return []string{"gs://" + rest}
	case "s3":
		return []string{"s3://" + rest}
	case "prowjob":
		for _, bucket := range s.config.Buckets {
			addresses = append(addresses, strings.TrimRight(bucket, "/")+"/logs/"+rest)
		}
	}
	return addresses
}
