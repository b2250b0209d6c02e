package e2e

import (
	"testing"

	"github.com/citriage/ci-triage/internal/github/githubtest"
)

func TestJobWithAShortRerunCommandIsRetestedByItsWholeName(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{})
	r := p.prowRun("", quotaLog)
	r.Job, r.Context, r.Rerun = "build_api_release-1.30", "build_api_release-1.30", "build"
	s.send(p.report(r))
	p.retested("build_api_release-1.30")
}

func TestPathsWithUnderscores(t *testing.T) {
	s := start(t, "--default-repo=acme/widgets")
	for repo, part := range map[string]string{"acme_corp/shop": "acme_corp_shop", "acme/shop_v2": "shop_v2"} {
		p := s.openIn(repo, githubtest.PullSpec{})
		r := p.prowRun("e2e", quotaLog)
		r.RepoPart = part
		s.send(p.report(r))
		p.retested("e2e")
	}
}

func TestPathOfTwoRepositoriesShowsOnlyInTheOneThatWasTested(t *testing.T) {
	s := start(t, "--default-repo=acme/widgets")
	p := s.openIn("acme/other_shop", githubtest.PullSpec{})
	named, unnamed := p.prowRun("a", quotaLog), p.prowRun("b", quotaLog)
	named.Repo, unnamed.Repo, unnamed.Files = "other/shop", "other/shop", map[string]string{"prowjob.json": "{}"}
	s.send(p.report(named), p.report(unnamed))
	p.isSilent()
}
