package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/store/storetest"
)

var (
	chaosEvents = flag.Int("chaos.events", 60, "deliveries in the chaos test")
	chaosKills  = flag.Int("chaos.kills", 3, "times that the chaos test kills a server")
	chaosSeed   = flag.Uint64("chaos.seed", 1, "seed of the chaos test's choices")
)

// dice are seeded, and safe for concurrent use.
type dice struct {
	mu     sync.Mutex
	random *rand.Rand
}

func (d *dice) roll(sides int) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.random.IntN(sides)
}

// A story is what happens on one pull request, and how it must end.
type story struct {
	pr
	events  []githubtest.Event
	ci      *githubtest.Run
	shows   []string // nil for no table
	retests int      // on Prow and Actions together
	replies int
}

func (w *world) story(n int) story {
	// One author throughout, so that no outage is declared.
	s := story{pr: w.openIn(fmt.Sprint("acme/widgets", n%3), githubtest.PullSpec{Fork: n%2 == 0})}
	switch n % 7 {
	case 0:
		s.events, s.shows, s.retests = append(s.events, s.fail("e2e", quotaLog)), []string{"Retested (1 of 2)"}, 1
	case 1:
		s.events = append(s.events, s.fail("e2e", quotaLog), s.fail("unit", compileLog))
		s.shows = []string{"Your change", "needs a push first"}
	case 2:
		for _, job := range strings.Fields("a b c d e f g") {
			s.events = append(s.events, s.fail(job, quotaLog))
		}
		s.shows, s.retests = []string{"budget of 5 retests", "ci/prow/a", "ci/prow/g"}, 5
	case 3:
		s.events = append(s.events, s.fail("e2e", quotaLog), s.pass("e2e"))
	case 4:
		s.events = append(s.events, s.fail("e2e", quotaLog), s.Push(), s.fail("unit", testLog))
		s.shows = []string{s.Head()[:7], "Test failed", "!e2e"}
	case 5:
		s.ci = s.Run("CI", githubtest.Failed("e2e", quotaLog), githubtest.Gate("all-green", "e2e"))
		s.events, s.shows, s.retests = append(s.events, s.ci.Event()), []string{"Retested (1 of 2)", "!all-green"}, 1
	case 6:
		s.events = append(s.events, s.fail("odd", oddLog), s.Say(author, "/ci-triage retest odd"), s.Say(author, "/ci-triage explain odd"))
		s.shows, s.retests, s.replies = []string{"Unknown", "Retested for " + author}, 1, 1
	}
	return s
}

func (s story) check() {
	s.w.Helper()
	if s.shows == nil {
		s.isSilent()
		return
	}
	s.pr.shows(append(s.shows, "!not everything could be read")...)
	retests := s.tests()
	equal(s.w, "distinct retests", len(slices.Compact(slices.Sorted(slices.Values(retests)))), len(retests))
	if s.ci != nil {
		retests = append(retests, slices.Repeat([]string{"rerun"}, len(s.ci.Reruns()))...)
	}
	equal(s.w, fmt.Sprintf("retests on %s#%d", s.repo, s.Number), len(retests), s.retests)
	s.replied(s.replies)
}

// failOneInFive makes GitHub and the bucket go wrong in every way that they can.
func (w *world) failOneInFive(d *dice) {
	faults := []githubtest.Fault{
		githubtest.ServerError, githubtest.ServerError, githubtest.LateError, githubtest.LateError, githubtest.LostReply, githubtest.LostReply,
		githubtest.LateWrite, githubtest.LateWrite, githubtest.CutReply, githubtest.Stall, githubtest.RateLimit, githubtest.SecondaryLimit,
	}
	w.github.SetFault(func(githubtest.Call) githubtest.Fault {
		if d.roll(5) > 0 {
			return githubtest.NoFault
		}
		return faults[d.roll(len(faults))]
	})
	w.gcs.Intercept(func(out http.ResponseWriter, r *http.Request) bool {
		switch d.roll(20) {
		case 0:
			out.WriteHeader(http.StatusServiceUnavailable)
		case 1:
			out.WriteHeader(http.StatusTooManyRequests)
		case 2:
			panic(http.ErrAbortHandler)
		case 3:
			select {
			case <-r.Context().Done():
			case <-time.After(2 * time.Second):
			}
			panic(http.ErrAbortHandler)
		default:
			return false
		}
		return true
	})
}

// TestChaos kills servers while events arrive twice and out of order, and one
// call in five fails. docs/operations.md has the flags for its long form.
func TestChaos(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for the leases of killed servers to expire")
	}
	t.Parallel()
	t.Run("SQLite", func(t *testing.T) { chaos(t, storetest.SQLite(t), 1) })
	t.Run("PostgreSQL", func(t *testing.T) { chaos(t, storetest.Postgres(t), 2) })
}

func chaos(t *testing.T, database string, replicas int) {
	t.Parallel()
	w, d := newWorld(t, githubtest.Options{}), &dice{random: rand.New(rand.NewPCG(*chaosSeed, 0))}
	var stories []story
	var deliveries []githubtest.Event
	for len(deliveries) < *chaosEvents {
		s := w.story(len(stories))
		stories, deliveries = append(stories, s), slices.Concat(deliveries, s.events, s.events)
	}
	d.random.Shuffle(len(deliveries), func(i, j int) { deliveries[i], deliveries[j] = deliveries[j], deliveries[i] })
	killAfter := d.random.Perm(len(deliveries))[:*chaosKills]
	w.failOneInFive(d)

	flags := []string{"--database", database, "--github-timeout=1s"}
	var servers []process
	for range replicas {
		servers = append(servers, w.spawn(flags...))
	}
	for i, e := range deliveries {
		servers[d.roll(replicas)].post(e)
		if slices.Contains(killAfter, i) {
			time.Sleep(time.Duration(d.roll(2000)) * time.Millisecond)
			victim := d.roll(replicas)
			servers[victim].kill()
			servers[victim] = w.spawn(flags...)
		}
	}
	restarted := time.Now()
	for deadline := restarted.Add(30 * time.Minute); servers[0].hasWork(); time.Sleep(time.Second) {
		if time.Now().After(deadline) {
			t.Fatal("the queue never emptied")
		}
	}
	eventually(t, "the last late write has landed", func() bool { return w.github.Land() == 0 })
	equal(t, "duplicates removed", w.calls("DELETE", "/comments/{comment_id}"), nil)
	for _, s := range stories {
		s.check()
	}
	t.Logf("%d deliveries on %d pull requests, %d kills, %d calls to GitHub; done %s after the last delivery",
		len(deliveries), len(stories), len(killAfter), len(w.github.Calls()), time.Since(restarted).Round(time.Second))
	equal(t, "exit status after SIGTERM", servers[0].stop(), 0)
}

// BenchmarkRecovery times how long work that SIGKILL cut off waits after a restart.
func BenchmarkRecovery(b *testing.B) {
	w := newWorld(b, githubtest.Options{})
	s := w.spawn()
	for b.Loop() {
		p := w.open(githubtest.PullSpec{})
		reading, release := w.hold("unit")
		s.post(p.fail("unit", compileLog))
		<-reading
		s.kill()
		release()
		s = w.spawn()
		eventually(b, "the comment is there", func() bool { return len(p.ours(report.SummaryMarker)) > 0 })
	}
}
