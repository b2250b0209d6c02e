package owner

import (
	"fmt"
	"testing"

	"github.com/citriage/ci-triage/internal/verdict"
)

func TestSuggest(t *testing.T) {
	repository := map[string][]byte{
		"OWNERS":             []byte("approvers: [root-team]\n"),
		"store/OWNERS":       []byte("reviewers: [readers]\napprovers:\r\n- store-team\r\n"),
		"store/sql/OWNERS":   []byte("not: [yaml"),
		".github/CODEOWNERS": []byte("* @acme/all\r\n[broken @x\n/store/ @acme/data @acme/ops\n/docs/\n"),
		"CODEOWNERS":         []byte("* @acme/unread\n"),
	}
	for _, c := range []struct{ name, file, want string }{
		{`[sig-network][Jira:"Networking / router"] routes stay up`, "", "[Networking / router, by the test's name sig-network, by the test's name]"},
		{"[bz-Etcd] is available [Serial]", "", "[Etcd, by the test's name]"},
		{"TestOpen", "store/sql/open.go", "[store-team, by store/OWNERS acme/data, acme/ops, by .github/CODEOWNERS]"},
		{"TestLinks", "docs/links.md", "[root-team, by OWNERS]"},
		{"TestEscape", "../store/open.go", "[]"},
	} {
		got := Suggest(verdict.Failure{Name: c.name, Location: verdict.Location{File: c.file}}, func(path string) []byte { return repository[path] })
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s in %s: %v, want %s", c.name, c.file, got, c.want)
		}
	}
}
