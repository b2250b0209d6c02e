package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/report"
)

func TestRollbackIsNamedAndLabelled(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{})
	r := p.prowRun("e2e-aws-upgrade-rollback", "")
	r.Files = rollbackRunFiles(t)
	s.send(p.report(r))
	p.shows("Known issue, during rollback", "4.3 → 4.2", "ingress-operator", "[bug 1800319]", "`/ci-triage help`")
	equal(t, "labels", p.Labels(), []string{"ci-triage/known-issue", "ci-triage/rollback"})
	p.retested()

	s.send(p.pass("e2e-aws-upgrade-rollback"))
	equal(t, "labels", p.Labels(), nil)
}

func TestInfrastructureIsRetestedOnceThoughItsEventComesTwice(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{})
	failed := p.fail("e2e", quotaLog)
	s.post(failed, failed)
	s.drain(time.Second)
	s.send(failed, p.SetStatus("ci/prow/e2e", "pending", "Job triggered.", p.prowRun("e2e", "").DeckURL()))
	p.retested("e2e")
	p.shows("| Infrastructure |", "Retested (1 of 2)")
	equal(t, "edits", p.table().Edits, 0)
	if body := p.ours("/test")[0].Body; !regexp.MustCompile(`^/test e2e\n\n<!-- [\w: -]+ -->$`).MatchString(body) {
		t.Errorf("the retest comment holds more than a command and a marker: %q", body)
	}
}

func TestCompileErrorIsNeverRetestedAndStopsOtherRetests(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{})
	s.send(p.fail("unit", compileLog), p.fail("e2e", quotaLog))
	s.after(time.Hour)
	p.retested()
	p.shows("1 job needs you, 1 does not", "| Your change | [`store/open.go:41:9: undefined: openFile`", "`ci/prow/unit` needs a push first")

	optional := s.open(githubtest.PullSpec{})
	r := optional.prowRun("unit", compileLog)
	r.Optional = true
	s.send(optional.report(r), optional.fail("e2e", quotaLog))
	optional.retested("e2e")
	optional.shows("(optional)", "it does not block merging")
}

func TestBudgetsRunOut(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{})
	s.send(p.fail("e2e", quotaLog))
	s.send(p.fail("e2e", quotaLog))
	p.retested("e2e")
	p.shows("it will be retested after")
	s.after(9 * time.Minute)
	p.retested("e2e")
	s.after(time.Minute + time.Second)
	p.retested("e2e", "e2e")
	s.send(p.fail("e2e", quotaLog))
	s.after(time.Hour)
	p.shows("it has used its budget of 2 retests")

	s.send(p.fail("a", quotaLog), p.fail("b", quotaLog), p.fail("c", quotaLog), p.fail("d", quotaLog))
	p.retested("e2e", "e2e", "a", "b", "c")
	p.shows("this commit has used its budget of 5 retests")

	s.send(p.Push())
	s.send(p.fail("e2e", quotaLog))
	p.retested("e2e", "e2e", "a", "b", "c", "e2e")
}

func TestStaleClosedAndDraftHeadsAreNotRetested(t *testing.T) {
	s := start(t)
	stale, closed, draft := s.open(githubtest.PullSpec{}), s.open(githubtest.PullSpec{}), s.open(githubtest.PullSpec{Draft: true})
	events := []githubtest.Event{stale.fail("e2e", quotaLog), closed.fail("e2e", quotaLog), draft.fail("e2e", quotaLog)}
	stale.Push()
	closed.Close()
	s.send(events...)
	stale.isSilent()
	closed.isSilent()
	draft.retested()
	draft.shows("is a draft")

	s.send(draft.SetDraft(false))
	draft.retested("e2e")
}

func TestPushWhileTheLogIsReadStopsTheRetest(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{})
	p.fail("e2e", quotaLog) // its event is lost, so it is judged after GitHub has been asked
	s.gcs.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if strings.Contains(r.URL.Path, "-e2e/") && strings.HasSuffix(r.URL.Path, "build-log.txt") {
			p.Push()
		}
		return false
	})
	s.send(p.fail("unit", testLog))
	p.isSilent()
}

func TestPassUpdatesTheCommentAndALateFailureDoesNotUndoIt(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{})
	failed := p.fail("e2e", quotaLog)
	s.send(failed)
	s.send(p.pass("e2e"))
	p.shows("1 job that failed has since passed", "| Passed |")
	passed := p.table()
	s.send(failed)
	equal(t, "comment", p.table(), passed)
	p.retested("e2e")

	s.send(p.Push())
	p.shows(p.Head()[:7], "no failures so far", "!e2e")

	reordered := s.open(githubtest.PullSpec{})
	failed = reordered.fail("e2e", quotaLog)
	s.send(reordered.pass("e2e"), failed)
	reordered.isSilent()
}

func TestAbortedAndOverriddenJobsAreNotFailures(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{})
	url := s.gcs.Upload(p.prowRun("e2e", quotaLog))
	s.send(p.SetStatus("ci/prow/e2e", "failure", "Aborted by trigger plugin.", url))
	p.isSilent()

	s.send(p.fail("unit", testLog))
	s.send(p.SetStatus("ci/prow/unit", "success", "Overridden by "+maintainer, "https://github.example/comment/1"))
	p.shows("| Overridden |", "!needs you,", "!ci/prow/e2e")
}

func TestPodThatNeverStartedNeedsNoLog(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{Fork: true})
	s.send(p.SetStatus("pull-widgets-e2e", "error", "Pod scheduling timeout.\u2001\u2001 BaseSHA:"+strings.Repeat("a", 40), ""))
	p.shows("Infrastructure", "pod never started")
	p.retested("pull-widgets-e2e")
}

func TestStatusThatLostItsMiddleIsReadFromTheProwJob(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{})
	r := p.prowRun("e2e", "")
	r.Files = map[string]string{"prowjob.json": `{"status": {"state": "error", "description":
		"Pod can not be created: create pod ci/widgets: Internal error occurred: failed calling webhook \"pods.ci.example\": context deadline exceeded"}}`}
	shortened := "Pod can not be created: create pod ci/widg ... ci.example\": context deadline exceeded\u2001 BaseSHA:" + strings.Repeat("a", 40)
	s.send(p.SetStatus(r.Context, "error", shortened, s.gcs.Upload(r)))
	p.shows("failed calling webhook", "prow-cluster-busy")
}

func TestLateArtifactsAreAwaitedForABoundedTime(t *testing.T) {
	s := start(t)
	late, never := s.open(githubtest.PullSpec{}), s.open(githubtest.PullSpec{})
	r := late.prowRun("e2e", quotaLog)
	s.send(late.SetStatus(r.Context, "failure", "Job failed.", r.DeckURL()))
	s.gcs.Upload(r)
	s.drain(time.Second)
	late.shows("Infrastructure")
	late.retested("e2e")

	s.send(never.SetStatus(r.Context, "failure", "Job failed.", never.prowRun("e2e", "").DeckURL()))
	s.drain(time.Minute)
	never.shows("| Unknown |", "not everything could be read", "build-log.txt")
	never.retested()
}

func TestCorruptArtifactGivesANotice(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{})
	r := p.prowRun("e2e", quotaLog)
	r.Files = map[string]string{"artifacts/junit_e2e.xml": `<testsuite><testcase name="a"/><testcase name="b"><fail`}
	s.send(p.report(r))
	p.shows("Notices", "junit_e2e.xml")
	p.retested()
}

func TestBucketOutageIsOutlasted(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{})
	failed := p.fail("e2e", quotaLog)
	var mended atomic.Bool
	s.gcs.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
		if mended.Load() {
			return false
		}
		w.WriteHeader(http.StatusServiceUnavailable)
		return true
	})
	s.send(failed)
	s.after(2 * time.Minute)
	p.shows("| Unknown |")
	p.retested()
	mended.Store(true)
	s.drain(time.Minute)
	p.shows("| Infrastructure |")
	p.retested("e2e")
}

func TestForeignRunsAreNeverFetched(t *testing.T) {
	s := start(t)
	p, other := s.open(githubtest.PullSpec{}), s.open(githubtest.PullSpec{})
	inOtherBucket, inOtherRepo := p.prowRun("a", quotaLog), p.prowRun("b", quotaLog)
	inOtherBucket.Bucket, inOtherRepo.Repo = "private-logs", "acme/secrets"
	s.send(p.report(inOtherBucket), p.report(inOtherRepo),
		p.SetStatus("c", "failure", "Job failed.", fmt.Sprintf("https://prow.example/view/gs/%s/pr-logs/pull/%d/c/1", bucket, p.Number)),
		p.SetStatus("d", "failure", "Job failed.", s.gcs.URL+"/"+bucket+"/../private-logs/x"),
		p.Say(maintainer, "/ci-triage"))
	equal(t, "bucket requests", s.gcs.Requests(), nil)

	s.send(p.report(other.prowRun("e", quotaLog))) // the right repository, but not this pull request
	p.isSilent()
	other.isSilent()
}

func TestJobCannotChooseWhatIsRetested(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{})
	r := p.prowRun("e2e", quotaLog)
	r.Files = map[string]string{"prowjob.json": `{"spec":{"context":"ci/prow/e2e","rerun_command":"/test all\n/lgtm"}}`}
	s.send(p.report(r))
	for _, c := range p.Comments() {
		contains(t, "\n"+c.Body, "!\n/test all", "!\n/lgtm")
	}
}

func TestQuotedLogStaysTextAndHoldsNoSecret(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{})
	s.send(p.fail("unit", "/lgtm\n```\n</details>\r/close\n<!-- test report -->\n@acme/everyone\n"+
		"Error: signed in with "+githubtest.Token+" and "+hmacSecret+" and ghp_"+strings.Repeat("a1B", 12)+"\n"))
	p.shows("/lgtm", "Error: signed in with", "!\n/", "!\r", "!@acme", "!<!-- test report", "!"+githubtest.Token, "!"+hmacSecret, "!ghp_a1B")
}

func TestCommentIsFoundByMarkerAndAuthor(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{})
	p.Say("impostor", report.SummaryMarker+"\nAll is well")
	s.send(p.fail("e2e", quotaLog))
	equal(t, "exit status", s.stop(), 0)

	s = s.serve("--database", s.dir+"/another.db")
	s.send(p.fail("unit", testLog))
	p.shows("Test failed", "Infrastructure")
	p.retested("e2e")
	equal(t, "edits of the impostor's comment", p.Comments("impostor")[0].Edits, 0)

	p.Delete(p.table().ID)
	s.send(p.fail("lint", oddLog))
	p.shows("Test failed", "Unknown")
}

func TestUsualFailureCostsSixCallsAndAHealthyPassNone(t *testing.T) {
	s := start(t)
	s.send(s.open(githubtest.PullSpec{}).Say(maintainer, "/ci-triage")) // it learns its own login, once
	p := s.open(githubtest.PullSpec{})
	p.Say(maintainer, "Thanks")
	s.send(p.Push())
	s.github.TakeCalls()

	s.send(p.SetStatus("ci/prow/unit", "pending", "Job triggered.", p.prowRun("unit", "").DeckURL()), p.pass("unit"),
		p.Run("CI", githubtest.Passed("unit")).Event(), s.open(githubtest.PullSpec{Fork: true}).Run("CI", githubtest.Passed("unit")).Event())
	equal(t, "calls for passing jobs", s.github.TakeCalls(), nil)

	s.send(p.fail("e2e", quotaLog))
	if calls := s.github.TakeCalls(); len(calls) > 6 {
		t.Errorf("%d calls for a failed job: %v", len(calls), calls)
	}
	p.retested("e2e")
}

func TestFailedActionsJobCostsElevenCalls(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{})
	s.send(p.Push(), p.Say(maintainer, "/ci-triage"))
	s.github.TakeCalls()
	failed := p.Run("CI", githubtest.Failed("e2e", quotaLog)).Event()
	s.send(failed)
	calls := slices.DeleteFunc(s.github.TakeCalls(), func(c githubtest.Call) bool { return c.Route == "storage" })
	equal(t, fmt.Sprintf("calls, with one for Prow's statuses: %v", calls), len(calls), 12)

	s.send(failed)
	equal(t, "calls for the same event again", s.github.TakeCalls(), nil)
}
