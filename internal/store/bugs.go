package store

import (
	"context"
	"encoding/json"

	"github.com/citriage/ci-triage/internal/verdict"
)

func bugKey(issue string) string { return "bug/" + issue }

// SaveBug keeps the state of the bug that an issue names, for those who ask no tracker.
// It is pruned like any other document.
func (s *Store) SaveBug(ctx context.Context, issue string, bug verdict.Bug) error {
	body, err := json.Marshal(bug)
	if err == nil {
		err = s.SaveDocument(ctx, bugKey(issue), body)
	}
	return wrap("saving a bug's state", err)
}

// Bugs returns the last known state of those of some bugs that have one.
func (s *Store) Bugs(ctx context.Context, issues []string) (map[string]verdict.Bug, error) {
	bugs := map[string]verdict.Bug{}
	for _, issue := range issues {
		body, err := s.Document(ctx, bugKey(issue))
		if err == nil && body != nil {
			var bug verdict.Bug
			err = json.Unmarshal(body, &bug)
			bugs[issue] = bug
		}
		if err != nil {
			return nil, wrap("reading a bug's state", err)
		}
	}
	return bugs, nil
}
