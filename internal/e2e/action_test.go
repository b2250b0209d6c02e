package e2e

import (
	"bytes"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/cli"
	"github.com/citriage/ci-triage/internal/github/githubtest"
)

// An actionRun is what one run of `ci-triage action` left behind.
type actionRun struct {
	status                int
	log, outputs, summary string
}

// act runs the Action on an event, which must succeed.
func (w *world) act(e githubtest.Event, flags ...string) actionRun {
	w.Helper()
	run := w.tryAction(e, flags...)
	if run.status != 0 {
		w.Fatalf("exit status %d: %s", run.status, run.log)
	}
	return run
}

func (w *world) tryAction(e githubtest.Event, flags ...string) actionRun {
	w.Helper()
	env := map[string]string{
		"GITHUB_EVENT_NAME": e.Name, "GITHUB_EVENT_PATH": e.File(w), "GITHUB_REPOSITORY": repoName,
		"GITHUB_TOKEN": githubtest.ActionsToken, "GITHUB_API_URL": w.github.URL, "STORAGE_EMULATOR_HOST": w.gcs.URL,
		"GITHUB_OUTPUT": w.write("output", ""), "GITHUB_STEP_SUMMARY": w.write("summary", ""),
	}
	var log bytes.Buffer
	process := cli.Process{Stdout: &log, Stderr: &log, Getenv: func(name string) string { return env[name] }, Now: w.now}
	status := process.Run(w.Context(), append([]string{"action"}, flags...))
	read := func(variable string) string {
		text, err := os.ReadFile(env[variable])
		if err != nil {
			w.Fatal(err)
		}
		return string(text)
	}
	return actionRun{status, log.String(), read("GITHUB_OUTPUT"), read("GITHUB_STEP_SUMMARY")}
}

func actionWorld(t *testing.T, opts githubtest.Options) *world {
	t.Parallel()
	w := newWorld(t, opts)
	w.login = githubtest.ActionsLogin
	return w
}

// A bot is the server or the Action, for tests of what both must do.
type bot struct {
	*world
	send  func(...githubtest.Event)
	after func(time.Duration) // lets time pass, and timers or the schedule fire
}

// eachBot runs a test through the server, signed in as an App, and through the
// Action. Every list that GitHub gives has several pages.
func eachBot(t *testing.T, test func(t *testing.T, b bot)) {
	eachBotOn(t, githubtest.Options{PageSize: 2}, test)
}

func eachBotOn(t *testing.T, opts githubtest.Options, test func(t *testing.T, b bot)) {
	t.Parallel()
	t.Run("server", func(t *testing.T) {
		t.Parallel()
		w := newWorld(t, opts)
		s := w.serve(w.appFlags()...)
		test(t, bot{w, s.send, s.after})
	})
	t.Run("action", func(t *testing.T) {
		w := actionWorld(t, opts)
		send := func(events ...githubtest.Event) {
			t.Helper()
			for _, e := range events {
				w.act(e, "--bucket=gs://"+bucket)
			}
		}
		test(t, bot{w, send, func(d time.Duration) { w.jump(d); send(w.repo.Schedule()) }})
	})
}

func TestActionFindsThePullRequestAndSetsOutputs(t *testing.T) {
	w := actionWorld(t, githubtest.Options{})
	p := w.open(githubtest.PullSpec{Number: 7, Fork: true})
	ci := p.Run("CI", githubtest.Failed("e2e", quotaLog))

	contains(t, w.act(ci.Event(), "--find").outputs, "pulls=[7]\n")
	contains(t, w.act(w.repo.Schedule(), "--find").outputs, "pulls=[7]\n")
	contains(t, w.act(p.Say(maintainer, "looks good"), "--find").outputs, "pulls=[]\n")
	contains(t, w.act(ci.Event(), "--dry-run").log, "Infrastructure")
	p.isSilent()
	equal(t, "reruns", ci.Reruns(), nil)

	run := w.act(ci.Event(), "--pull=7")
	contains(t, run.outputs, "pull=7\n", "class=infra\n", "retested=true\n", "comment-url=http")
	contains(t, run.summary, "| Infrastructure |")
}

func TestActionPrintsNoWorkflowCommand(t *testing.T) {
	w := actionWorld(t, githubtest.Options{})
	hostile := "::add-mask::a\n  ::stop-commands::x\nError: ##[set-output name=class;]none\r::error::b\n"
	ci := w.open(githubtest.PullSpec{}).Run("CI", githubtest.Failed("##[group]x\n::warning::y", hostile))
	run := w.act(ci.Event(), "--dry-run", "--log-level=debug")
	contains(t, run.log, "add-mask", "!##[", "!"+githubtest.ActionsToken, "!"+githubtest.SignedMark)
	for _, line := range strings.FieldsFunc(run.log, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			t.Errorf("printed a workflow command: %q", line)
		}
	}
}

func TestActionBudgetSurvivesADeletedComment(t *testing.T) {
	w := actionWorld(t, githubtest.Options{})
	p := w.open(githubtest.PullSpec{})
	ci := p.Run("CI", githubtest.Failed("e2e", quotaLog))
	for range 4 {
		w.jump(11 * time.Minute)
		w.act(ci.Event())
		w.act(p.fail("aws", quotaLog), "--bucket=gs://"+bucket)
		w.jump(11 * time.Minute)
		w.act(w.repo.Schedule(), "--bucket=gs://"+bucket)
		p.Delete(p.table().ID)
		if ci.Running() {
			ci.Finish(githubtest.Failed("e2e", quotaLog))
		}
	}
	equal(t, "reruns", len(ci.Reruns()), 2)
	p.retested("aws", "aws")
}

func TestActionRetestsNothingWhileItsStateIsUnreadable(t *testing.T) {
	w := actionWorld(t, githubtest.Options{})
	p := w.open(githubtest.PullSpec{})
	w.act(p.Say(githubtest.Author, "/triage pause"))
	p.Edit(p.table().ID, strings.Replace(p.table().Body, "ci-triage:state ", "ci-triage:state AAAA", 1))

	ci := p.Run("CI", githubtest.Failed("e2e", quotaLog))
	w.act(ci.Event())
	w.act(ci.Event()) // the comment that it has just written must not clear the doubt
	p.shows("cannot be read")
	equal(t, "reruns", ci.Reruns(), nil)

	w.act(p.Say(maintainer, "/triage resume"))
	equal(t, "reruns", len(ci.Reruns()), 1)
}

func TestActionCarriesOutACommandWhoseRunWasDisplaced(t *testing.T) {
	w := actionWorld(t, githubtest.Options{})
	p := w.open(githubtest.PullSpec{})
	p.Say(githubtest.Author, "/triage pause")
	ci := p.Run("CI", githubtest.Failed("e2e", quotaLog))
	w.act(ci.Event())
	p.shows("paused here by " + githubtest.Author)
	equal(t, "reruns", ci.Reruns(), nil)
}

func TestActionLooksAgainAfterALostReply(t *testing.T) {
	w := actionWorld(t, githubtest.Options{})
	p := w.open(githubtest.PullSpec{})
	w.github.Fail(1, githubtest.LostReply, "POST", "/comments")
	w.act(p.Run("CI", githubtest.Failed("unit", compileLog)).Event())
	p.shows("Your change")
}

func TestScheduleLeavesSettledPullRequestsAlone(t *testing.T) {
	w := actionWorld(t, githubtest.Options{})
	p := w.open(githubtest.PullSpec{Number: 7})
	ci := p.Run("CI", githubtest.Failed("e2e", quotaLog), githubtest.Failed("unit", testLog))
	w.act(ci.Event())
	contains(t, w.act(w.repo.Schedule(), "--find").outputs, "pulls=[]\n")
	ci.Finish() // unannounced
	contains(t, w.act(w.repo.Schedule()).outputs, "pulls=[7]\n")
	p.shows("| Passed |")
	contains(t, w.act(w.repo.Schedule(), "--find").outputs, "pulls=[]\n")
}

func TestActionKeepsARowWhileItWaitsForTheLog(t *testing.T) {
	w := actionWorld(t, githubtest.Options{})
	p := w.open(githubtest.PullSpec{})
	ci := p.Run("CI", githubtest.Failed("unit", compileLog))
	w.act(ci.Event())
	w.github.Fail(3, githubtest.ServerError, "/logs")
	w.act(ci.Event())
	p.shows("Your change")
	equal(t, "edits", p.table().Edits, 0)
}

func TestActionSaysWhenItsLoginIsWrong(t *testing.T) {
	w := actionWorld(t, githubtest.Options{})
	run := w.tryAction(w.open(githubtest.PullSpec{}).Run("CI", githubtest.Failed("unit", compileLog)).Event(), "--login=my-app[bot]")
	equal(t, "exit status", run.status, 2)
	contains(t, run.log, "the token writes as "+githubtest.ActionsLogin)
}
