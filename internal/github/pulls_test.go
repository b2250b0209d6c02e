package github_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/github/githubtest"
)

func TestPullWithCommentsAndLabels(t *testing.T) {
	w := newWorld(t, githubtest.Options{PageSize: 2, Prefix: "/api/v3"})
	ctx := t.Context()
	for i := range 4 {
		w.pull.Say("visitor", fmt.Sprint(i))
	}
	ours := must(w.repo.CreateComment(ctx, 1, "first"))
	must(w.repo.EditComment(ctx, ours.ID, "second"))
	is(t, w.repo.ThumbsUp(ctx, ours.ID), nil)
	comments := must(w.repo.Comments(ctx, 1))
	ours.Body, ours.Reactions = "second", 1
	equal(t, "fifth comment", comments[4:], []github.Comment{ours})

	is(t, w.repo.AddLabels(ctx, 1, "ci-triage/rollback", "ci-triage/known issue"), nil)
	is(t, w.repo.RemoveLabel(ctx, 1, "ci-triage/known issue"), nil)
	is(t, w.repo.RemoveLabel(ctx, 1, "absent"), nil)
	w.pull.SetDraft(true)
	equal(t, "pull", must(w.repo.Pull(ctx, 1)), github.Pull{
		Number: 1, URL: "https://github.invalid/acme/widgets/pull/1", Open: true, Draft: true, Author: githubtest.Author, HeadSHA: w.pull.Head(),
		Trusted: true, HeadRepo: "acme/widgets", HeadRef: "change/1",
		BaseRef: "main", Labels: []string{"ci-triage/rollback"}, Comments: 5, Updated: w.now(),
	})
}

func TestRecentPullsStopEarly(t *testing.T) {
	w := newWorld(t, githubtest.Options{PageSize: 2})
	for range 9 {
		w.wait(time.Hour)
		w.fake.OpenPull(githubtest.PullSpec{})
	}
	w.pull.Push()
	var numbers []int
	for _, pull := range must(w.repo.RecentPulls(t.Context(), w.now().Add(-time.Hour), 100)) {
		numbers = append(numbers, pull.Number)
		equal(t, "comments in a listing", pull.Comments, -1)
	}
	equal(t, "pulls", numbers, []int{1, 10, 9})
	equal(t, "calls", len(w.gh.TakeCalls()), 2)
	equal(t, "limited", len(must(w.repo.RecentPulls(t.Context(), time.Time{}, 2))), 2)
	equal(t, "calls", len(w.gh.TakeCalls()), 1)
}

func runOf(t *testing.T, payload []byte) github.WorkflowRun {
	t.Helper()
	var event struct {
		Run json.RawMessage `json:"workflow_run"`
	}
	is(t, json.Unmarshal(payload, &event), nil)
	return must(github.ParseWorkflowRun(event.Run))
}

func TestPullsOfRun(t *testing.T) {
	w := simpleWorld(t)
	job := githubtest.Failed("unit", "")
	fork := w.fake.OpenPull(githubtest.PullSpec{Fork: true})
	pushed := w.fake.OpenPull(githubtest.PullSpec{Fork: true})
	stale := pushed.Run("CI", job)
	pushed.Push()
	of := func(r *githubtest.Run) github.WorkflowRun { return runOf(t, r.Event().Body) }
	deleted, impostor := of(fork.Run("CI", job)), of(fork.Run("CI", job))
	deleted.HeadRepo = ""
	impostor.HeadBranch = "gh-readonly-queue/main/pr-1-abc123"
	for name, c := range map[string]struct {
		run   github.WorkflowRun
		want  []int
		calls int
	}{
		"own branch":             {of(w.pull.Run("CI", job)), []int{1}, 0},
		"fork":                   {of(fork.Run("CI", job)), []int{2}, 1},
		"deleted fork":           {deleted, []int{2}, 2},
		"superseded":             {of(stale), nil, 1},
		"merge queue":            {of(fork.RunInQueue("CI", job)), []int{2}, 0},
		"named like a queue":     {impostor, nil, 1},
		"schedule":               {of(w.fake.Run("schedule", "Nightly", job)), nil, 0},
		"push to default branch": {of(w.fake.Run("push", "CI", job)), nil, 1},
	} {
		equal(t, name, must(w.repo.PullsOfRun(t.Context(), c.run)), c.want)
		equal(t, name+": calls", len(w.gh.TakeCalls()), c.calls)
	}
	equal(t, "queue runs", len(must(w.repo.QueueRuns(t.Context(), w.now().Add(-time.Minute)))), 1)
	equal(t, "later queue runs", len(must(w.repo.QueueRuns(t.Context(), w.now()))), 0)
}

func TestRunLeavesOutPullsOfOtherRepositories(t *testing.T) {
	w := must(github.ParseWorkflowRun([]byte(`{"id": 1, "head_sha": "a", "repository": {"id": 5}, "pull_requests": [
		{"number": 1, "head": {"sha": "a"}, "base": {"repo": {"id": 6}}},
		{"number": 2, "head": {"sha": "a"}, "base": {"repo": {"id": 5}}}, null]}`)))
	equal(t, "pulls", w.Pulls, []int{2})
	for _, bad := range []string{``, `null`, `{}`, `[]`, `{"id": "1"}`} {
		if _, err := github.ParseWorkflowRun([]byte(bad)); err == nil {
			t.Errorf("accepted %q", bad)
		}
	}
}

func TestGitHubsExamplePayload(t *testing.T) {
	payload, err := os.ReadFile("../../../shared/data/webhooks/payloads/workflow_run/completed.payload.json")
	if err != nil {
		t.Skip("GitHub's example payloads are not at hand")
	}
	if w := runOf(t, payload); !w.Completed || w.HeadRepo == "" || w.Path == "" || w.Attempt != 1 || w.Started.IsZero() {
		t.Errorf("got %+v", w)
	}
}

func TestStatuses(t *testing.T) {
	w := newWorld(t, githubtest.Options{PageSize: 1})
	w.pull.SetStatus("unit", "failure", "Job failed.", "https://prow.example/1")
	w.pull.SetStatus("lint", "success", "", "")
	w.pull.SetStatus("unit", "pending", "Job triggered.", "https://prow.example/2")
	show := func(statuses []github.Status) (lines []string) {
		for _, s := range statuses {
			lines = append(lines, strings.TrimSpace(strings.Join([]string{s.Context, s.State, s.Description, s.URL}, " ")))
		}
		return lines
	}
	pending, failed := "unit pending Job triggered. https://prow.example/2", "unit failure Job failed. https://prow.example/1"
	equal(t, "current", show(must(w.repo.Statuses(t.Context(), w.pull.Head()))), []string{"lint success", pending})
	equal(t, "history", show(must(w.repo.StatusHistory(t.Context(), w.pull.Head()))), []string{pending, "lint success", failed})
}

func TestIssuesLeaveOutPulls(t *testing.T) {
	w := simpleWorld(t)
	w.fake.OpenPull(githubtest.PullSpec{Author: githubtest.Login})
	issue := must(w.repo.CreateIssue(t.Context(), "Flakes", "one"))
	is(t, w.repo.EditIssue(t.Context(), issue.Number, "Flakes", "two"), nil)
	issue.Body = "two"
	equal(t, "issues", must(w.repo.IssuesBy(t.Context(), githubtest.Login)), []github.Issue{issue})
}
