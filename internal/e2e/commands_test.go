package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/rules"
)

const author = githubtest.Author

func TestBareCommandJudgesAgainAndFindsMissedJobs(t *testing.T) {
	eachBot(t, func(t *testing.T, b bot) {
		p := b.open(githubtest.PullSpec{})
		b.send(p.fail("e2e", oddLog))
		p.shows("| Unknown |")
		p.Run("CI", githubtest.Failed("unit", testLog)) // its event is lost
		b.repo.SetFile("", rulesPath, gizmoRules)

		b.send(p.Say(author, "Trying again.\r\n/TRIAGE\r\n"))
		p.shows("The gizmo drifted", "Test failed")
		p.retested("e2e")
		p.replied(0)
		equal(t, "reactions", p.Comments(author)[0].Reactions, []string{"+1"})
	})
}

func TestExplainAndDraft(t *testing.T) {
	eachBot(t, func(t *testing.T, b bot) {
		p := b.open(githubtest.PullSpec{})
		b.send(p.Run("CI", githubtest.Failed("e2e (linux, 1)", quotaLog), githubtest.Failed("unit", compileLog), githubtest.Failed("odd", oddLog)).Event())
		explain := p.Say(author, "/triage explain E2E (linux, 1)")
		b.send(explain, explain)
		p.replied(1, "aws-quota", "✓", "Files read", "Not retested: `unit` needs a push first")

		b.send(p.Say(author, "/triage explain e2f"))
		p.replied(2, "`e2e (linux, 1)`", "`unit`")

		b.send(p.Say(author, "/triage draft odd"))
		p.replied(3, "```yaml", "is out of true")
		_, yaml, _ := strings.Cut(p.replies()[2].Body, "```yaml\n")
		yaml, _, _ = strings.Cut(yaml, "```")
		if _, err := rules.Load(rules.Source{Name: "pasted", Text: []byte(yaml)}); err != nil {
			t.Errorf("the draft does not load: %v", err)
		}
	})
}

func TestRetestCommand(t *testing.T) {
	eachBot(t, func(_ *testing.T, b bot) {
		p := b.open(githubtest.PullSpec{})
		for range 2 {
			b.send(p.fail("unit", testLog))
			asked := p.Say(author, "/ci-triage retest unit")
			b.send(asked, asked)
		}
		p.retested("unit", "unit")
		p.shows("Retested for " + author)
		p.replied(0)

		b.send(p.Say(maintainer, "/ci-triage retest"))
		p.replied(1, "this run has been retested")

		b.send(p.fail("unit", testLog))
		b.send(p.Say(author, "/ci-triage retest"))
		p.replied(2, "budget of 2 retests", "A maintainer can")
		b.send(p.Say(maintainer, "/ci-triage retest"))
		p.retested("unit", "unit", "unit")
	})
}

func TestPauseAndResume(t *testing.T) {
	eachBot(t, func(t *testing.T, b bot) {
		p := b.open(githubtest.PullSpec{})
		pause := p.Say(author, "/triage pause")
		b.send(pause, p.Push())
		ci := p.Run("CI", githubtest.Failed("e2e", quotaLog))
		b.send(ci.Event())
		p.shows("retests are paused")
		b.send(p.Say(author, "/triage resume"))
		p.replied(1, "Only a maintainer")
		equal(t, "reruns", ci.Reruns(), nil)

		b.send(p.Say(maintainer, "/triage resume"), pause)
		equal(t, "reruns", len(ci.Reruns()), 1)
		p.shows("!paused")
	})
}

func TestMarkCorrectsAVerdict(t *testing.T) {
	eachBot(t, func(t *testing.T, b bot) {
		b.repo.SetFile("", "OWNERS", "approvers: [leads]\n")
		b.repo.SetFile("", "OWNERS_ALIASES", "aliases:\n  leads: [Lead]\n")
		p := b.open(githubtest.PullSpec{})
		b.repo.SetFile(p.Head(), "OWNERS", "approvers: ["+author+"]\n")
		b.send(p.fail("unit", testLog))
		b.send(p.Say(author, "/ci-triage mark unit flake"))
		p.replied(1, "Only a maintainer")
		p.shows("Test failed")

		b.send(p.Say("lead", "/ci-triage mark unit flake https://bugs.example/42"))
		b.send(p.Say(author, "/ci-triage"))
		p.shows("Known flake, marked by lead", "[bug 42](https://bugs.example/42)")
		equal(t, "labels", p.Labels(), []string{"ci-triage/known-issue"})
		p.retested()
	})
}

func TestStrangersGetHelpAndRefusalsSparingly(t *testing.T) {
	eachBot(t, func(_ *testing.T, b bot) {
		p := b.open(githubtest.PullSpec{})
		b.send(p.fail("unit", testLog))
		for range 2 {
			b.send(p.Say("stranger", "/triage help"))
		}
		p.replied(1, "`/ci-triage retest [job]`", "!\n/")
		for range 7 {
			b.send(p.Say("stranger", "/triage retest\n/triage pause"))
		}
		p.replied(6, "Only a maintainer, or the author")
		p.retested()

		b.jump(2 * time.Hour)
		b.send(p.Say("stranger", "/ci-triage help"))
		p.replied(7, "| Command |")
	})
}

func TestWhatIsNotACommandCostsNothing(t *testing.T) {
	eachBot(t, func(t *testing.T, b bot) {
		p := b.open(githubtest.PullSpec{})
		b.send(p.fail("unit", testLog))
		b.github.TakeCalls()
		b.send(p.Say(maintainer, "/triage accepted"))
		b.jump(time.Minute)
		b.send(p.Say(maintainer, "/triage wontfix"), p.Say(maintainer, "> /triage retest"),
			p.Say(maintainer, "```\n/triage retest\n```"), p.Edit(p.Comments(maintainer)[0].ID, "/triage retest"), p.table().Event())
		equal(t, "calls", b.github.TakeCalls(), nil)

		b.send(p.Say(b.login, "/triage retest"))
		p.retested()
		b.send(p.Say(maintainer, "/triage retset"))
		p.replied(1, "Did you mean `/triage retest`?")
	})
}

func TestCommandThatIsTriedAgainDoesNotReachTheNextCommit(t *testing.T) {
	t.Parallel()
	s := newWorld(t, githubtest.Options{LimitWait: 10 * time.Minute}).serve()
	p := s.open(githubtest.PullSpec{})
	s.send(p.fail("unit", testLog))
	s.github.Fail(1, githubtest.SecondaryLimit, "PATCH")
	s.send(p.Say(maintainer, "/ci-triage retest unit\n/ci-triage mark unit flake"))
	p.Push()
	s.send(p.fail("unit", compileLog))
	s.drain(time.Minute)
	p.retested("unit")
	p.shows("Your change", "!marked")
}

func TestPauseWrittenWhileTheLogIsReadIsNotOvertaken(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{})
	reading, release := s.hold("e2e")
	s.post(p.fail("e2e", quotaLog))
	<-reading
	s.post(p.Say(author, "/ci-triage pause"))
	release()
	s.drain(time.Second)
	p.retested()
	p.shows("retests are paused")
}
