package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/citriage/ci-triage/internal/github/githubtest"
)

func TestRepositoryRulesComeFromTheDefaultBranchOnly(t *testing.T) {
	eachBot(t, func(_ *testing.T, b bot) {
		p := b.open(githubtest.PullSpec{Files: []string{rulesPath}})
		b.repo.SetFile(p.Head(), rulesPath, gizmoRules)
		b.send(p.fail("e2e", oddLog))
		p.shows("| Unknown |", "is valid**: 1 rule, 2 examples passed", "decides nothing until it is merged")
		p.retested()

		b.repo.SetFile("", rulesPath, gizmoRules)
		p = b.open(githubtest.PullSpec{})
		b.send(p.fail("e2e", oddLog))
		p.shows("The gizmo drifted", "!proposed")
		p.retested("e2e")
	})
}

func TestProposedRulesAreCheckedAndTested(t *testing.T) {
	eachBot(t, func(_ *testing.T, b bot) {
		p := b.open(githubtest.PullSpec{Files: []string{rulesPath}})
		for _, c := range []struct{ from, to, want string }{
			{"class:", "klass:", rulesPath + ":5:5"},
			{"contains: is out of true", "contains: is out of whack", rulesPath + ":8:"},
		} {
			pushed := p.Push()
			b.repo.SetFile(p.Head(), rulesPath, strings.Replace(gizmoRules, c.from, c.to, 1))
			b.send(pushed)
			p.shows("The proposed", c.want, "!is valid")
		}
	})
}

func TestBrokenRepositoryRulesAreNamedAndStopRetests(t *testing.T) {
	eachBot(t, func(_ *testing.T, b bot) {
		b.repo.SetFile("", rulesPath, "version: 1\nretest:\n  enabeld: false\n")
		p := b.open(githubtest.PullSpec{})
		b.send(p.fail("e2e", quotaLog))
		p.shows("Infrastructure", rulesPath+":3:3", "a rule file cannot be read")
		p.retested()
	})
}

func TestPolicyOfARepository(t *testing.T) {
	s := start(t)
	under := func(policy string) pr {
		s.repo.SetFile("", ".github/ci-triage.yml", "version: 1\n"+policy)
		return s.open(githubtest.PullSpec{})
	}
	p := under("comment: known\n")
	s.send(p.fail("odd", oddLog))
	p.isSilent()
	s.send(p.fail("e2e", quotaLog))
	p.shows("Unknown", "Infrastructure")

	p = under("comment: never\nlabels: false\n")
	r := p.prowRun("e2e-aws-upgrade-rollback", "")
	r.Files = rollbackRunFiles(t)
	s.send(p.report(r), p.fail("e2e", quotaLog))
	equal(t, "comments", len(p.Comments()), 1)
	equal(t, "labels", p.Labels(), nil)
	p.retested("e2e")

	p = under("retest: {max_per_job: 9, max_per_commit: 1}\n")
	s.send(p.fail("a", quotaLog), p.fail("b", quotaLog))
	p.retested("a")
	p.shows("(1 of 2)")
}

func TestLastGoodRulesOutlastABrokenEdit(t *testing.T) {
	s := start(t)
	s.repo.SetFile("", rulesPath, gizmoRules)
	s.send(s.open(githubtest.PullSpec{}).fail("e2e", oddLog))
	s.repo.SetFile("", rulesPath, gizmoRules+"\tbroken")
	p := s.open(githubtest.PullSpec{})
	s.send(p.fail("e2e", oddLog))
	p.shows("The gizmo drifted", rulesPath+":10")
	p.retested()
	equal(t, "broken files", s.metric(`ci_triage_rules_broken{file="repository"}`), 1)
}

func TestOperatorRulesReloadAsAConfigMap(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	// The kubelet writes a new folder, and swaps a link to it.
	mount := func(text string) {
		folder := t.TempDir()
		link := filepath.Join(w.dir, "..data_tmp")
		if err := os.Symlink(folder, link); err != nil {
			t.Skipf("no symbolic links here: %v", err)
		}
		w.write(filepath.Join("..data_tmp", "rules.yaml"), text)
		if err := os.Rename(link, filepath.Join(w.dir, "..data")); err != nil {
			t.Fatal(err)
		}
	}
	mount("version: 1\n")
	s := w.serve("--rules", filepath.Join(w.dir, "..data", "rules.yaml"))
	failUnder := func(text string) pr {
		mount(text)
		p := w.open(githubtest.PullSpec{})
		s.send(p.fail("e2e", oddLog))
		return p
	}
	failUnder(gizmoRules).retested("e2e")

	p := failUnder("version: 1\nrulez: []\n")
	p.shows("The gizmo drifted", "rules.yaml:2:1")
	p.retested()
	equal(t, "broken files", s.metric(`ci_triage_rules_broken{file="operator"}`), 1)
}
