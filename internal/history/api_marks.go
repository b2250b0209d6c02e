package history

import (
	"context"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/command"
	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/verdict"
)

// maxComments is how many of a repository's latest comments are searched for marks.
const maxComments = 300

// marks finds the marks of a verdict's failures in the states of our tables.
// Other workflows write under our login too, and may quote a stranger. So a
// mark counts only if its maintainer's own command stands beside the table.
func (l *apiLookup) marks(ctx context.Context, v *verdict.Verdict) (map[string]verdict.Mark, error) {
	var fingerprints []string
	for _, s := range v.Sightings() {
		fingerprints = append(fingerprints, s.Fingerprints()...)
	}
	if len(fingerprints) == 0 {
		return nil, nil
	}
	if l.comments == nil {
		comments, err := l.Repo.RecentComments(ctx, maxComments)
		if err != nil && !github.Denied(err) {
			return nil, err
		}
		l.comments = &comments
	}
	marks := map[string]verdict.Mark{}
	for _, c := range *l.comments {
		for _, given := range command.Parse(c.Body) {
			if given.Verb != command.Mark || given.Mistake != "" {
				continue
			}
			kept, err := l.marksOn(ctx, c.Issue)
			if err != nil {
				return nil, err
			}
			for _, fingerprint := range fingerprints {
				m := kept[fingerprint]
				if m.By != c.Author || m.Class != given.Class || m.Issue != given.Issue || !c.Created.After(marks[fingerprint].At) {
					continue
				}
				if maintainer, err := l.Repo.IsMaintainer(ctx, c.Author, l.Pull.BaseRef); err != nil {
					return nil, err
				} else if maintainer {
					m.At = c.Created
					marks[fingerprint] = m
				}
			}
		}
	}
	return marks, nil
}

// marksOn returns the marks that the table of a pull request keeps. It was
// edited after the command that made them, so it is among the listed comments.
func (l *apiLookup) marksOn(ctx context.Context, number int) (map[string]verdict.Mark, error) {
	login, err := l.Repo.Login(ctx)
	i := slices.IndexFunc(*l.comments, func(c github.Comment) bool {
		return c.Issue == number && strings.EqualFold(c.Author, login) && strings.HasPrefix(c.Body, report.SummaryMarker)
	})
	if err != nil || i < 0 {
		return nil, err
	}
	packed, _ := report.PackedState((*l.comments)[i].Body)
	if state, unreadable := pull.Unpack(packed); unreadable == nil {
		return state.Marks, nil
	}
	return nil, nil
}
