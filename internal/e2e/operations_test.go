package e2e

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/cli"
	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/store/storetest"
)

func TestRoutes(t *testing.T) {
	s := start(t)
	e := s.open(githubtest.PullSpec{}).pass("unit")
	statusOf := func(r *http.Request) int {
		status, _ := s.do(r)
		return status
	}
	equal(t, "POST /", statusOf(e.Request(s.url("--port"), hmacSecret)), http.StatusOK)
	equal(t, "wrong signature", statusOf(e.Request(s.url("--port"), "guess")), http.StatusForbidden)
	e.Body = e.Body[:len(e.Body)/2]
	equal(t, "malformed body", statusOf(e.Request(s.url("--port"), hmacSecret)), http.StatusBadRequest)
	equal(t, "Pub/Sub unless configured", statusOf(s.request(http.MethodPost, "--port", "/pubsub", "{}")), http.StatusNotFound)
	equal(t, "liveness", statusOf(s.request(http.MethodGet, "--health-port", "/healthz", "")), http.StatusOK)
	equal(t, "readiness", statusOf(s.request(http.MethodGet, "--health-port", "/healthz/ready", "")), http.StatusOK)
	_, help := s.do(s.request(http.MethodPost, "--port", "/help", "null"))
	contains(t, help, `"Usage":"/ci-triage retest [job]"`, `!"/triage`)
}

func TestBadConfigurationStopsStartUp(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	for want, flags := range map[string][]string{
		`rules.yaml:2:1`:             {"--rules", w.write("rules.yaml", "version: 1\nrulez: []\n")},
		"--hmac-secret-file":         {"--hmac-secret-file", w.write("empty", "\n")},
		"not both":                   {"--github-app-private-key-path", "key.pem"},
		"gs://":                      {"--bucket", "ci-logs"},
		"owner/name":                 {"--default-repo", "widgets"},
		"add --bucket gs://other":    {"--watch", "gs://other/logs/job"},
		"needs both an audience and": {"--pubsub-audience", audience},
		"cannot use the database":    {"--database", w.write("notes.txt", strings.Repeat("not a database\n", 100))},
	} {
		var out bytes.Buffer
		status := cli.Process{Stdout: &out, Stderr: &out, Getenv: w.gcs.Getenv, Now: w.now}.Run(t.Context(), w.serveArgs(flags...))
		contains(t, out.String(), want)
		equal(t, "exit status for "+want, status, 2)
	}
}

func TestDryRunLogsItsWritesAndSpendsNothing(t *testing.T) {
	s := start(t, "--dry-run")
	p := s.open(githubtest.PullSpec{})
	failed := p.fail("e2e", quotaLog)
	s.send(failed, failed)
	equal(t, "writes", slices.ContainsFunc(s.github.Calls(), githubtest.Call.Writes), false)
	equal(t, "logged retests", strings.Count(s.log.String(), `"/test e2e`), 1)
	contains(t, s.log.String(), "\n    /test e2e\n", "\n    Verdict: Infrastructure\n")
	equal(t, "logged comments", strings.Count(s.log.String(), "| Infrastructure |"), 1)

	s.stop()
	s.serve().send(failed)
	p.retested("e2e")
	p.shows("Retested (1 of 2)")
}

func TestSecretsRotateAndReachNoLog(t *testing.T) {
	s := start(t, "--log-level=debug")
	s.github.SetToken(githubtest.Token, "")
	s.github.SetToken("the-next-token", githubtest.Login)
	s.write("token", "the-next-token")
	s.write("hmac", "acme:\n- value: the-next-secret\n  created_at: 2026-01-01T00:00:00Z\n")
	p := s.open(githubtest.PullSpec{})
	failed := p.fail("unit", compileLog)
	eventually(t, "the new secret signs", func() bool {
		status, _ := s.do(failed.Request(s.url("--port"), "the-next-secret"))
		return status == http.StatusOK
	})
	status, _ := s.do(failed.Request(s.url("--port"), hmacSecret))
	equal(t, "status for the old secret", status, http.StatusForbidden)
	s.drain(time.Second)
	p.shows("Your change")
	contains(t, s.log.String(), "!the-next", "!"+githubtest.Token, "!"+hmacSecret)
}

func TestDoubtfulWritesAreNotRepeated(t *testing.T) {
	s := start(t, "--github-timeout=2s")
	for _, fault := range []githubtest.Fault{githubtest.LostReply, githubtest.LateError, githubtest.ServerError, githubtest.Stall} {
		p := s.open(githubtest.PullSpec{})
		ci := p.Run("CI", githubtest.Failed("gcp", quotaLog))
		var struck sync.Map // the first try at each write
		s.github.SetFault(func(c githubtest.Call) githubtest.Fault {
			if _, again := struck.LoadOrStore(c.Method+c.Path+c.Body[:min(30, len(c.Body))], true); again || !c.Writes() {
				return githubtest.NoFault
			}
			return fault
		})
		s.post(p.fail("e2e", quotaLog), ci.Event(), p.Say(author, "/ci-triage help"))
		s.drain(2 * time.Second)
		p.retested("e2e")
		equal(t, "reruns", len(ci.Reruns()), 1)
		p.shows("ci/prow/e2e", "[gcp]", "Retested (1 of 2)", "!Wait: it")
		p.replied(1)
	}
}

func TestRateLimitsPutWorkOff(t *testing.T) {
	t.Parallel()
	s := newWorld(t, githubtest.Options{LimitWait: 20 * time.Minute}).serve()
	for _, limit := range []githubtest.Fault{githubtest.RateLimit, githubtest.SecondaryLimit} {
		p := s.open(githubtest.PullSpec{})
		s.github.Fail(1, limit, "POST", "/comments")
		s.send(p.fail("unit", compileLog))
		s.github.TakeCalls()
		s.after(15 * time.Minute)
		equal(t, "calls while limited", s.github.TakeCalls(), nil)
		s.after(6 * time.Minute)
		p.shows("Your change")
	}
}

func TestWritesAreCappedByRepositoryAndHour(t *testing.T) {
	s := start(t, "--max-writes-per-hour=2")
	pulls := []pr{s.open(githubtest.PullSpec{}), s.open(githubtest.PullSpec{}), s.open(githubtest.PullSpec{}), s.openIn("globex/gears", githubtest.PullSpec{})}
	for _, p := range pulls {
		s.send(p.fail("unit", compileLog))
	}
	pulls[2].isSilent()
	pulls[3].shows("Your change")
	equal(t, "hits of the cap", s.metric("ci_triage_write_cap_hits_total"), 1)
	s.after(61 * time.Minute)
	pulls[2].shows("Your change")
}

func TestSweepCatchesEventsThatNeverCame(t *testing.T) {
	s := start(t, "--sweep-interval=10m", "--sweep-repo=acme")
	onProw, onActions, healthy := s.open(githubtest.PullSpec{}), s.open(githubtest.PullSpec{}), s.open(githubtest.PullSpec{})
	onProw.fail("e2e", quotaLog)
	onActions.Run("CI", githubtest.Failed("unit", compileLog))
	onActions.Say(author, "/ci-triage explain")
	healthy.pass("unit")
	eventually(t, "a sweep has run", func() bool {
		s.after(time.Minute)
		return len(onActions.replies()) > 0 && len(onProw.tests()) > 0
	})
	s.drain(time.Second)
	onProw.retested("e2e")
	onActions.shows("Your change")
	healthy.isSilent()
}

func TestSweepLeavesHalfOfTheRateLimit(t *testing.T) {
	t.Parallel()
	const limit = 60
	s := newWorld(t, githubtest.Options{HourlyLimit: limit}).serve("--sweep-interval=1h", "--sweep-repo", repoName)
	s.send(s.open(githubtest.PullSpec{}).Push()) // a reply tells it the limit
	for range 40 {
		s.open(githubtest.PullSpec{})
	}
	s.github.TakeCalls()
	s.jump(2 * time.Minute)
	eventually(t, "a sweep has run", func() bool { return len(s.github.Calls()) > 5 })
	s.drain(time.Second)
	if calls := len(s.github.Calls()); calls > limit/2 {
		t.Errorf("the sweep made %d calls of an hourly %d", calls, limit)
	}
}

// hold makes the bucket wait, in reading any log whose name has part in it, until release is called.
func (w *world) hold(part string) (reading <-chan struct{}, release func()) {
	reached, released := make(chan struct{}, 100), make(chan struct{})
	w.gcs.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if strings.Contains(r.URL.Path, part) && strings.HasSuffix(r.URL.Path, "build-log.txt") {
			reached <- struct{}{}
			<-released
		}
		return false
	})
	release = sync.OnceFunc(func() { close(released) })
	w.Cleanup(release)
	return reached, release
}

func TestStoppingFinishesTheWorkInHand(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{})
	reading, release := s.hold("unit")
	s.post(p.fail("unit", compileLog))
	<-reading
	health, stopped := s.url("--health-port"), make(chan int)
	go func() { stopped <- s.stop() }()
	eventually(t, "it stops listening", func() bool {
		reply, err := http.Get(health + "/healthz")
		return err != nil || reply.Body.Close() != nil
	})
	release()
	equal(t, "exit status", <-stopped, 0)
	p.shows("Your change")
}

func TestRepositoryWithSlowLogsDoesNotStarveAnother(t *testing.T) {
	s := start(t, "--workers=4")
	reading, release := s.hold("acme_widgets")
	for range 12 {
		s.post(s.open(githubtest.PullSpec{}).fail("unit", compileLog))
	}
	<-reading
	other := s.openIn("globex/gears", githubtest.PullSpec{})
	s.post(other.fail("unit", compileLog))
	eventually(t, "the other repository has its comment", func() bool { return len(other.Comments()) > 0 })
	release()
}

func TestReplicasShareOneWriterOneBudgetAndOnePoller(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	flags := []string{"--database", storetest.Postgres(t), "--watch", "gs://" + bucket + "/logs/" + periodic, "--poll-interval=24h"}
	replicas := []*server{w.serve(flags...), w.serve(flags...)}
	p := w.open(githubtest.PullSpec{})
	for _, job := range strings.Fields("a b c d e f g h") {
		failed := p.fail(job, quotaLog)
		replicas[0].post(failed)
		replicas[1].post(failed)
	}
	replicas[0].drain(time.Second)
	equal(t, "retests", len(p.tests()), 5)
	p.shows("ci/prow/a", "ci/prow/h")
	polls := slices.DeleteFunc(w.gcs.Requests(), func(r string) bool { return !strings.HasPrefix(r, "list "+bucket+"/logs/"+periodic) })
	equal(t, "polls", len(polls), 1)
}

func TestTableThatFailsAfterTheRerunHasBegunIsStillWritten(t *testing.T) {
	s := start(t)
	for _, fault := range []githubtest.Fault{githubtest.LostReply, githubtest.ServerError} {
		p := s.open(githubtest.PullSpec{})
		ci := p.Run("CI", githubtest.Failed("e2e", quotaLog))
		s.github.Fail(1, fault, "POST", "/comments")
		s.post(ci.Event())
		s.drain(time.Second)
		p.shows("Retested (1 of 2)")
		s.send(ci.Finish())
		p.shows("| Passed |")
	}
}
