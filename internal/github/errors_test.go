package github_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/run"
)

func TestWriteIsNeverRepeated(t *testing.T) {
	for fault, posted := range map[githubtest.Fault]int{
		githubtest.ServerError: 0, githubtest.Stall: 0, githubtest.LostReply: 1, githubtest.CutReply: 1, githubtest.LateError: 1,
	} {
		// There is a second endpoint, and a kept connection, to tempt it.
		w := simpleWorld(t, func(o *github.Options) {
			if o.Endpoints = append(o.Endpoints, o.Endpoints[0]); fault == githubtest.Stall {
				impatient(o)
			}
		})
		must(w.repo.Pull(t.Context(), 1))
		w.gh.Fail(1, fault)
		_, err := w.repo.CreateComment(t.Context(), 1, "hello")
		is(t, err, github.ErrDoubtful)
		is(t, err, run.ErrUnavailable)
		equal(t, fmt.Sprint("comments after fault ", fault), len(w.pull.Comments()), posted)
	}
}

func TestNextEndpointIsUsedWhenOneIsAway(t *testing.T) {
	w := simpleWorld(t, func(o *github.Options) { o.Endpoints = append([]string{deadEndpoint()}, o.Endpoints...) })
	must(w.repo.CreateComment(t.Context(), 1, "hello"))
	equal(t, "body", must(w.repo.Comments(t.Context(), 1))[0].Body, "hello")

	w = simpleWorld(t, func(o *github.Options) { o.Endpoints = []string{deadEndpoint()} })
	_, err := w.repo.CreateComment(t.Context(), 1, "hello")
	if !errors.Is(err, run.ErrUnavailable) || errors.Is(err, github.ErrDoubtful) {
		t.Errorf("a write that was never sent: %v", err)
	}
}

func TestReadIsRepeatedOnce(t *testing.T) {
	for _, fault := range []githubtest.Fault{githubtest.ServerError, githubtest.LostReply, githubtest.CutReply} {
		w := simpleWorld(t)
		w.gh.Fail(1, fault)
		must(w.repo.Pull(t.Context(), 1))
		w.gh.Fail(10, fault)
		is(t, errorOf(w.repo.Pull(t.Context(), 1)), run.ErrUnavailable)
	}
	w := simpleWorld(t, impatient)
	w.gh.Fail(1, githubtest.Stall)
	is(t, errorOf(w.repo.Pull(t.Context(), 1)), run.ErrUnavailable)
}

func retryAt(t *testing.T, err error) time.Time {
	t.Helper()
	limit, ok := errors.AsType[*github.RateLimitError](err)
	if !ok || !errors.Is(err, run.ErrUnavailable) || errors.Is(err, github.ErrDoubtful) {
		t.Fatalf("got %v, want a rate limit", err)
	}
	return limit.RetryAt.UTC()
}

func TestRateLimitHoldsWithoutCalls(t *testing.T) {
	for _, fault := range []githubtest.Fault{githubtest.RateLimit, githubtest.SecondaryLimit} {
		w := newWorld(t, githubtest.Options{LimitWait: 7 * time.Minute}, asApp)
		other := w.gh.Repo("other/tools").OpenPull(githubtest.PullSpec{})
		w.gh.Fail(1, fault, "comments")
		until := w.now().Add(7 * time.Minute)
		equal(t, "retry", retryAt(t, errorOf(w.repo.CreateComment(t.Context(), 1, "hello"))), until)
		w.gh.TakeCalls()
		w.wait(6 * time.Minute)
		equal(t, "retry, later", retryAt(t, errorOf(w.repo.Pull(t.Context(), 1))), until)
		equal(t, "calls", len(w.gh.Calls()), 0)
		must(w.client.Repo("other/tools").Pull(t.Context(), other.Number)) // another installation goes on
		w.wait(time.Minute)
		must(w.repo.Pull(t.Context(), 1))
	}
}

func TestBudgetRunsOut(t *testing.T) {
	w := newWorld(t, githubtest.Options{HourlyLimit: 2})
	must(w.repo.Pull(t.Context(), 1))
	budget := must(w.repo.Budget(t.Context()))
	equal(t, "budget", [2]int{budget.Limit, budget.Remaining}, [2]int{2, 1})
	must(w.repo.Pull(t.Context(), 1))
	equal(t, "retry", retryAt(t, errorOf(w.repo.Pull(t.Context(), 1))), w.now().Add(time.Hour))
	equal(t, "calls", len(w.gh.Calls()), 2)
	w.wait(time.Hour)
	equal(t, "budget after the reset", must(w.repo.Budget(t.Context())), github.Budget{})
	must(w.repo.Pull(t.Context(), 1))
}

func TestSecondaryLimitWithNoTimeBacksOff(t *testing.T) {
	endpoint := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"message": "You have exceeded a secondary rate limit."}`, http.StatusForbidden)
	})
	w := simpleWorld(t, func(o *github.Options) { o.Endpoints = []string{endpoint} })
	for _, minutes := range []time.Duration{1, 2, 4, 8, 16, 32, 60, 60} {
		equal(t, "wait", retryAt(t, errorOf(w.repo.Pull(t.Context(), 1))).Sub(w.now()), minutes*time.Minute)
		w.wait(minutes * time.Minute)
	}
}

func TestRefusalsAreFinal(t *testing.T) {
	w := simpleWorld(t)
	_, err := w.repo.CreateComment(t.Context(), 1, strings.Repeat("x", 70_000))
	if !errors.Is(err, github.ErrRefused) || errors.Is(err, run.ErrUnavailable) || !strings.Contains(err.Error(), "Body is too long") {
		t.Errorf("oversized comment: %v", err)
	}
	is(t, errorOf(w.repo.Pull(t.Context(), 2)), github.ErrNotFound)
	w.gh.SetToken(githubtest.Token, "")
	is(t, errorOf(w.repo.Pull(t.Context(), 1)), github.ErrRefused)
}

func TestRefusedRerunsAreToldApart(t *testing.T) {
	w := simpleWorld(t)
	ctx := t.Context()
	ci := w.pull.Run("CI", githubtest.Failed("a", ""), githubtest.Failed("b", ""), githubtest.Passed("c"), githubtest.Gate("gate", "a", "b"))
	jobs := must(w.repo.Jobs(ctx, must(w.repo.WorkflowRun(ctx, ci.ID, 0))))
	is(t, w.repo.RerunJob(ctx, jobs[0].ID), nil)
	is(t, w.repo.RerunJob(ctx, jobs[1].ID), github.ErrAlreadyRunning)
	is(t, w.repo.RerunFailedJobs(ctx, ci.ID), github.ErrAlreadyRunning)
	ci.Finish(githubtest.Gate("gate"))
	is(t, w.repo.RerunFailedJobs(ctx, ci.ID), nil)
	equal(t, "reruns", ci.Reruns(), [][]string{{"a", "gate"}, {"b", "gate"}})
	equal(t, "attempt", must(w.repo.WorkflowRun(ctx, ci.ID, 0)).Attempt, 3)

	ci.Finish(githubtest.Failed("b", ""))
	w.wait(31 * 24 * time.Hour)
	is(t, w.repo.RerunFailedJobs(ctx, ci.ID), github.ErrCannotRerun)
	w.gh.Deny("actions:write")
	if err := w.repo.RerunFailedJobs(ctx, ci.ID); !errors.Is(err, github.ErrRefused) || errors.Is(err, github.ErrCannotRerun) {
		t.Errorf("without permission: %v", err)
	}
}
