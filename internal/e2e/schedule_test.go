package e2e

import (
	"slices"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/github/githubtest"
)

func TestScheduleStartsNoJobForAResultThatNeedsNoWrite(t *testing.T) {
	t.Parallel()
	const withBucket = "--bucket=gs://" + bucket
	for name, c := range map[string]struct {
		rules  string
		events func(pr) []githubtest.Event
	}{
		"a cancelled run": {"", func(p pr) []githubtest.Event {
			return []githubtest.Event{p.Run("CI", githubtest.Superseded("unit")).Event()}
		}},
		"a cancelled run beside a table": {"", func(p pr) []githubtest.Event {
			return []githubtest.Event{p.Run("CI", githubtest.Failed("unit", compileLog)).Event(), p.Run("Docs", githubtest.Superseded("site")).Event()}
		}},
		"comments turned off": {"comment: never", func(p pr) []githubtest.Event {
			return []githubtest.Event{p.Run("CI", githubtest.Failed("unit", compileLog)).Event(), p.fail("lint", oddLog)}
		}},
		"an ignored job": {"ignore_jobs: [unit]", func(p pr) []githubtest.Event {
			return []githubtest.Event{p.Run("CI", githubtest.Failed("unit", compileLog)).Event()}
		}},
		"a pod that never ran": {"retest: {enabled: false}", func(p pr) []githubtest.Event {
			return []githubtest.Event{p.SetStatus("pull-widgets-e2e", "error", "Pod scheduling timeout.", "")}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			w := actionWorld(t, githubtest.Options{})
			w.repo.SetFile("", rulesPath, "version: 1\n"+c.rules+"\n")
			for _, e := range c.events(w.open(githubtest.PullSpec{})) {
				contains(t, w.act(e, withBucket).summary, "!rule file cannot be read")
			}
			w.jump(15 * time.Minute)
			w.github.TakeCalls()
			contains(t, w.act(w.repo.Schedule(), "--find", withBucket).outputs, "pulls=[]\n")
			t.Logf("%d calls", len(w.github.Calls()))
		})
	}
}

func TestScheduleFindsWhatIsLeftToDoAndWritesNothingMeanwhile(t *testing.T) {
	w := actionWorld(t, githubtest.Options{})
	w.repo.SetFile("", rulesPath, "version: 1\ncomment: never\n")
	ci := w.open(githubtest.PullSpec{Number: 7}).Run("CI", githubtest.Failed("e2e", quotaLog)) // its event is lost
	contains(t, w.act(w.repo.Schedule(), "--find").outputs, "pulls=[7]\n")
	if calls := w.github.Calls(); slices.ContainsFunc(calls, githubtest.Call.Writes) {
		t.Errorf("finding wrote: %v", calls)
	}
	w.act(w.repo.Schedule(), "--pull=7")
	equal(t, "reruns", len(ci.Reruns()), 1)

	// A cancelled run may be one that timed out.
	w.repo.RemoveFile("", rulesPath)
	w.open(githubtest.PullSpec{Number: 8}).Run("CI", githubtest.TimedOut("unit", "waiting\n"))
	contains(t, w.act(w.repo.Schedule(), "--find").outputs, "pulls=[8]\n")
}
