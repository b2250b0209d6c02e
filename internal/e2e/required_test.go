package e2e

import (
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/github/githubtest"
)

func TestOptionalFailureDoesNotBlockARetest(t *testing.T) {
	eachBot(t, func(t *testing.T, b bot) {
		for _, required := range []githubtest.Required{{Ruleset: []string{"a", "b", "e2e"}}, {Ruleset: []string{"a"}, Classic: []string{"e2e"}}} {
			b.repo.Require(required)
			p := b.open(githubtest.PullSpec{})
			ci := p.Run("CI", githubtest.Failed("e2e", quotaLog), githubtest.Failed("lint", compileLog))
			b.send(ci.Event())
			equal(t, "reruns", ci.Reruns(), [][]string{{"e2e"}})
			p.shows(") (optional)", "it does not block merging", "nothing needs you")
		}
	})
}

func TestJobThatFeedsARequiredGateIsRequired(t *testing.T) {
	eachBot(t, func(t *testing.T, b bot) {
		b.repo.Require(githubtest.Required{Classic: []string{"all-green"}})
		p := b.open(githubtest.PullSpec{})
		ci := p.Run("CI", githubtest.Failed("e2e", quotaLog), githubtest.Failed("lint", compileLog), githubtest.Gate("all-green", "e2e", "lint"))
		b.send(ci.Event())
		equal(t, "reruns", ci.Reruns(), nil)
		p.shows("`lint` needs a push first", "!optional", "!all-green")
	})
}

func TestJobNamedLikeAGateIsRead(t *testing.T) {
	eachBot(t, func(t *testing.T, b bot) {
		for log, want := range map[string]string{compileLog: "Your change", oddLog: "is out of true"} {
			named := githubtest.Failed("build-status", log)
			named.Needs = []string{"e2e"}
			p := b.open(githubtest.PullSpec{})
			ci := p.Run("CI", githubtest.Failed("e2e", quotaLog), named)
			b.send(ci.Event())
			equal(t, "reruns", ci.Reruns(), nil)
			p.shows("[build-status]", want)
		}
	})
}

func TestRunWithNoJobsGetsARow(t *testing.T) {
	eachBot(t, func(t *testing.T, b bot) {
		for _, conclusion := range []string{"startup_failure", "failure"} {
			p := b.open(githubtest.PullSpec{})
			ci := p.RunWithoutJobs("Release", conclusion)
			b.send(ci.Event())
			b.after(time.Minute)
			p.shows("1 job needs you", "[Release]("+ci.URL+")", "none of its jobs did")
			equal(t, "reruns", ci.Reruns(), nil)

			b.send(p.Run("Release", githubtest.Passed("build")).Event())
			p.shows("| Passed |")
		}
		p := b.open(githubtest.PullSpec{})
		b.send(p.RunWithoutJobs("Release", "cancelled").Event())
		p.isSilent()
	})
}
