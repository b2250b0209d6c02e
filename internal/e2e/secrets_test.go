package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/report"
)

// leaked is in every composed secret below, and nowhere else.
const leaked = "Zq7hunter"

func TestSecretsOfEveryShapeStayOutOfTheComment(t *testing.T) {
	s := start(t)
	for _, c := range []struct{ printed, shown string }{
		{"<server><password>" + leaked + "</password></server>", "</server>"},
		{"machine git.example login ci password " + leaked, "machine git.example login ci"},
		{"machine git.example\n  login ci\n  password " + leaked, "login ci"},
		{"open app:" + leaked + "@tcp(db:3306)/app", "tcp(db:3306)/app"},
		{"Server=db;Uid=sa;Pwd=" + leaked + ";Database=app", ";Database=app"},
		{"- name: API_TOKEN\n  value: " + leaked + "\n- name: MODE\n  value: fast", "value: fast"},
		{"mysql -uroot -p" + leaked + " app", "mysql -uroot"},
		{"skopeo copy --src-creds ci:" + leaked + " --creds ci:" + leaked + " docker://a", "docker://a"},
		{".dockerconfigjson: eyJhdXRocyI6" + leaked, ".dockerconfigjson"},
		{"clone https://ci:ab/" + leaked + "@git.example/a/b.git", "git.example/a/b.git"},
		{"-----BEGIN EC PRIVATE" + " KEY-----\n" + strings.Repeat("aB3dE6gH", 8) + "\n" + leaked + "AA=\n-----END EC PRIVATE KEY-----", "END EC PRIVATE KEY"},
	} {
		p := s.open(githubtest.PullSpec{})
		s.send(p.fail("unit", c.printed+"\n"+"Error: the gizmo 4711 is out of true\n"))
		p.shows(c.shown, "gizmo 4711", "!"+leaked)
	}
}

func TestSecretInATestsNameStaysOutOfTheComment(t *testing.T) {
	s := start(t)
	p := s.open(githubtest.PullSpec{})
	s.send(p.fail("unit", strings.ReplaceAll(testLog, "TestSum", "TestOpen/app:"+leaked+"@tcp(db:3306)")),
		p.fail("load", strings.ReplaceAll(testLog, "TestSum", "TestLoad/mysql_-p"+leaked)))
	p.shows("TestOpen/app:", "TestLoad/mysql", "!"+leaked)
}

func TestSecretInAJobsNameIsNeitherShownNorStored(t *testing.T) {
	eachBot(t, func(t *testing.T, b bot) {
		p := b.open(githubtest.PullSpec{})
		leg := func(n string) string { return "db (app:" + leaked + n + "@tcp(db:3306)/app)" }
		ci := p.Run("CI --creds ci:"+leaked, githubtest.Failed(leg("1"), quotaLog), githubtest.Failed(leg("2"), quotaLog))
		status := p.prowRun("load", oddLog)
		status.Context, status.Rerun = "mysql -p"+leaked, "load"
		b.send(ci.Event(), p.report(status), p.Say(maintainer, "/ci-triage explain"))
		p.shows("db (app:", "tcp(db:3306)/app)", "mysql -p")
		equal(t, "reruns", ci.Reruns(), [][]string{{leg("1"), leg("2")}})
		b.send(ci.Finish())
		p.shows("| Passed |", "!Infrastructure |")

		for _, c := range p.Comments(b.login) {
			contains(t, c.Body, "!"+leaked)
		}
		if packed, ok := report.PackedState(p.table().Body); ok {
			state, err := pull.Unpack(packed)
			if err != nil {
				t.Fatal(err)
			}
			text, _ := state.Encode()
			contains(t, string(text), "tcp(db:3306)", "!"+leaked)
		}
		files, _ := filepath.Glob(filepath.Join(b.dir, "ci-triage.db*"))
		for _, file := range files {
			if stored, _ := os.ReadFile(file); bytes.Contains(stored, []byte(leaked)) {
				t.Errorf("%s holds the secret", filepath.Base(file))
			}
		}
	})
}
