package e2e

import (
	"strings"
	"testing"

	"github.com/citriage/ci-triage/internal/github/githubtest"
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
