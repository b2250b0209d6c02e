package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/github/githubtest"
)

// legs composes a matrix of 30 legs, of which those with a text in their names fail to compile.
func legs(failing string) (jobs []githubtest.Job) {
	for _, system := range []string{"ubuntu-latest", "macos-latest", "windows-latest"} {
		for version := 17; version < 27; version++ {
			name := fmt.Sprintf("test (%s, 1.%d)", system, version)
			log := strings.Repeat("go: downloading example.test/module v1.0.0\n", version) + fmt.Sprintf("go version go1.%d %s\n", version, system) + compileLog
			if system == "windows-latest" {
				log = strings.ReplaceAll(log, "store/open.go", `store\open.go`)
			}
			if strings.Contains(name, failing) {
				jobs = append(jobs, githubtest.Failed(name, log))
			} else {
				jobs = append(jobs, githubtest.Passed(name))
			}
		}
	}
	return jobs
}

func TestOneErrorInAMatrixIsOneRow(t *testing.T) {
	eachBotOn(t, githubtest.Options{}, func(t *testing.T, b bot) {
		for failing, wants := range map[string][]string{
			"test": {"[test, 30 legs]", "!only"}, "windows": {"[test, 10 legs]", "<br>only Windows |"}, "1.26": {"[test, 3 legs]", "<br>only 1.26 |"},
		} {
			p := b.open(githubtest.PullSpec{})
			jobs := legs(failing)
			ci := p.Start("CI", jobs...)
			for i, job := range jobs { // times that differ take room in the state
				b.jump(time.Duration(1+i*i%17) * time.Second)
				ci.FinishJob(job)
			}
			e := ci.Event()
			b.send(e)
			p.shows(append(wants, "/acme/widgets/blob/"+p.Head()+"/store/open.go#L41)")...)
			body := p.table().Body
			if rows, folds := strings.Count(body, "\n| "), strings.Count(body, "<details>"); rows != 2 || folds != 1 || len(body) >= 5000 {
				t.Errorf("%d rows with the heading, %d folds and %d bytes in:\n%s", rows, folds, len(body), body)
			}
			b.send(e)
			equal(t, "the comment after a second pass", p.table().Body, body)
		}
	})
}

func TestCheckRunIsNeutralAndDoublesNothing(t *testing.T) {
	eachBot(t, func(t *testing.T, b bot) {
		b.repo.SetFile("", rulesPath, "check_run: true\n")
		p := b.open(githubtest.PullSpec{Files: []string{"sum/sum_test.go"}})
		build := p.Run("Build", githubtest.Failed("linux", compileLog+"store/close.go:7:2: undefined: flush\n"),
			githubtest.Failed("windows", strings.ReplaceAll(compileLog, "store/", `store\`)), githubtest.Failed("e2e", quotaLog))
		loseReply := func(method string, e githubtest.Event) {
			b.github.Fail(1, githubtest.LostReply, method, "/check-runs")
			b.send(e)
			b.after(2 * time.Minute)
			b.send(e)
		}
		loseReply("POST", build.Event())
		loseReply("PATCH", p.Run("Test", githubtest.Failed("unit", testLog)).Event())
		checks := b.repo.Checks()
		equal(t, "check runs", len(checks), 1)
		equal(t, "conclusion and commit", checks[0].Conclusion+checks[0].HeadSHA, "neutral"+p.Head())
		var places []string
		for _, a := range checks[0].Output.Annotations {
			places = append(places, fmt.Sprint(a.Path, ":", a.Line))
		}
		equal(t, "annotations", places, []string{"store/open.go:41", "store/close.go:7", "sum/sum_test.go:12"})
	})
}

func TestNoCheckRunUnlessAskedForAndAllowed(t *testing.T) {
	eachBot(t, func(t *testing.T, b bot) {
		b.send(b.open(githubtest.PullSpec{}).fail("unit", compileLog))
		b.repo.SetFile("", rulesPath, "check_run: true\n")
		b.github.Deny("checks:write")
		p := b.open(githubtest.PullSpec{})
		b.send(p.fail("unit", compileLog))
		p.shows("Your change")
		equal(t, "check runs", len(b.repo.Checks()), 0)
	})
}

func TestCommandTakesAMatrixByItsName(t *testing.T) {
	eachBotOn(t, githubtest.Options{}, func(t *testing.T, b bot) {
		p := b.open(githubtest.PullSpec{})
		ci := p.Run("CI", githubtest.Failed("unit (1)", testLog), githubtest.Failed("unit (2)", testLog), githubtest.Failed("unit (3)", testLog))
		b.send(ci.Event())
		p.shows("`/triage retest unit`")
		b.send(p.Say(maintainer, "/triage mark unit flake"), p.Say(maintainer, "/triage retest unit"))
		p.shows("[unit, 3 legs]", "marked by", "Retested")
		equal(t, "reruns", ci.Reruns(), [][]string{{"unit (1)", "unit (2)", "unit (3)"}})
	})
}

func TestLegThatFailsOtherwiseIsNeitherHiddenNorMarked(t *testing.T) {
	eachBotOn(t, githubtest.Options{}, func(_ *testing.T, b bot) {
		p := b.open(githubtest.PullSpec{})
		jobs := append(legs("1.26"), githubtest.Failed("test (plan9, 1.26)", compileLog+"store/close.go:7:2: undefined: flush\n"))
		b.send(p.Run("CI", jobs...).Event())
		p.shows("[test, 3 legs]", "[test (plan9, 1.26)]", "and errors at 1 more line")
		b.send(p.Say(maintainer, "/triage mark test flake"))
		p.shows("!marked by")
		p.replied(1, "test (plan9, 1.26)")
	})
}
