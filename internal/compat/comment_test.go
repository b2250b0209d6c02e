package compat

import (
	"strings"
	"testing"

	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/report"
)

// failingPull opens the pull request that the Action comments on.
func failingPull(w *world) (*githubtest.Pull, githubtest.Event) {
	p := w.repo.OpenPull(githubtest.PullSpec{Number: 7})
	p.Run("CI", githubtest.Failed("unit", testLog))
	w.prow(p, "optional", oddLog)
	return p, w.prow(p, "e2e", leaseLog)
}

func recordComment(t *testing.T, r release) {
	w := newWorld(t)
	p, failed := failingPull(w)
	w.act(r, failed)
	w.act(r, p.Say(maintainer, "/triage mark unit flake https://tracker.example/12"))
	w.act(r, p.Say(maintainer, "/triage pause"))
	body := summaries(p)[0].Body
	r.write(t, "comment.md", []byte(body))
	r.write(t, "comment.txt", stateIn(t, body).text())
}

func summaries(p *githubtest.Pull) (found []githubtest.Comment) {
	for _, c := range p.Comments(githubtest.ActionsLogin) {
		if strings.HasPrefix(c.Body, report.SummaryMarker) {
			found = append(found, c)
		}
	}
	return found
}

func stateIn(t *testing.T, comment string) facts {
	t.Helper()
	packed, ok := report.PackedState(comment)
	if !ok {
		t.Fatalf("no state is found in:\n%s", comment)
	}
	f := facts{}
	f.addValue(t, "state", must(pull.Unpack(packed))(t))
	return f
}

func TestCommentOpensWhole(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		stateIn(t, string(r.read(t, "comment.md"))).include(t, r, "comment.txt")
	})
}

func TestActionCarriesOnFromItsComment(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		w := newWorld(t)
		p, _ := failingPull(w)
		p.Say(githubtest.ActionsLogin, string(r.read(t, "comment.md")))
		w.act(r, w.prow(p, "another", leaseLog))

		comments := p.Comments(githubtest.ActionsLogin)
		if len(comments) != 1 || comments[0].Edits != 1 {
			t.Fatalf("want the old comment edited, and no retest during its pause; got %+v", comments)
		}
		state := string(stateIn(t, comments[0].Body).text())
		for _, kept := range []string{`.paused_by = "maintainer"`, `.mark.issue = "https://tracker.example/12"`, `.retests[0].outcome = "sent"`} {
			if !strings.Contains(state, kept) {
				t.Errorf("the state has lost %s:\n%s", kept, state)
			}
		}
	})
}
