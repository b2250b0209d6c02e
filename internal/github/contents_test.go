package github_test

import (
	"strings"
	"testing"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/run"
)

func TestFile(t *testing.T) {
	w := newWorld(t, githubtest.Options{HourlyLimit: 100})
	const path = ".github/a b#.yaml"
	read := func(ref string, limit int) (string, error) {
		data, err := w.repo.File(t.Context(), path, ref, limit)
		return string(data), err
	}
	is(t, errorOf(read("", 10)), github.ErrNotFound)
	w.fake.SetFile("release/1.0+x", path, "old")
	equal(t, "on a branch", must(read("release/1.0+x", 10)), "old")

	for _, text := range []string{"", "one", strings.Repeat("long\n", 300_000)} {
		w.fake.SetFile("", path, text)
		equal(t, "is the text", must(read("", 4<<20)) == text, true)
		before := must(w.repo.Budget(t.Context()))
		equal(t, "is the text again", must(read("", 4<<20)) == text, true)
		equal(t, "budget after reading it again", must(w.repo.Budget(t.Context())), before)
	}
	is(t, errorOf(read("", 10)), github.ErrTooLarge)
	w.fake.SetFile("", path, "eleven bytes")
	is(t, errorOf(read("", 10)), github.ErrTooLarge)
	w.fake.RemoveFile("", path)
	is(t, errorOf(read("", 10)), github.ErrNotFound)
}

func TestMaintainerByRole(t *testing.T) {
	w := simpleWorld(t)
	for role, want := range map[string]bool{"admin": true, "maintain": true, "write": true, "triage": true, "read": false} {
		w.fake.SetRole("user", role)
		equal(t, role, must(w.repo.IsMaintainer(t.Context(), "user", "main")), want)
	}
	for _, route := range []string{"permission", "contents"} {
		w.gh.Fail(2, githubtest.ServerError, route)
		is(t, errorOf(w.repo.IsMaintainer(t.Context(), "visitor", "main")), run.ErrUnavailable)
	}
}

func TestMaintainerByOwners(t *testing.T) {
	for name, c := range map[string]struct {
		owners, aliases string
		want            bool
	}{
		"approver":              {"approvers:\n- other\n- USER # lead\n", "", true},
		"reviewer":              {"reviewers: ['@user']\nlabels: [sig/x]\noptions: {no_parent_owners: true}", "", true},
		"saved on Windows":      {"\uFEFFapprovers:\r\n  - user\r\n", "", true},
		"filters":               {"filters:\n  '.*':\n    approvers: [other]\n  '\\.go$':\n    reviewers: [user]\n", "", true},
		"alias":                 {"approvers: [Team]", "aliases:\n  team:\n  - User\n  empty:\n", true},
		"alias as a set":        {"approvers: [team]", "aliases:\n  TEAM: {other, user}\n", true},
		"beside a numeric name": {"approvers: [1234, user]", "", true},
		"emeritus":              {"approvers: [other]\nemeritus_approvers: [user]", "", false},
		"unused alias":          {"approvers: [other]", "aliases: {team: [user]}", false},
		"login of an alias":     {"approvers: [user]", "aliases: {user: [other]}", false},
		"login of an empty one": {"approvers: [user]", "aliases:\n  user:\n", false},
		"broken aliases":        {"approvers: [user]", "aliases: [", false},
		"broken":                {"approvers: [user", "", false},
		"plain list of logins":  {"user\nother\n", "", false},
		"empty":                 {"", "", false},
	} {
		w := simpleWorld(t)
		w.fake.SetFile("release", "OWNERS", c.owners)
		if c.aliases != "" {
			w.fake.SetFile("release", "OWNERS_ALIASES", c.aliases)
		}
		equal(t, name, must(w.repo.IsMaintainer(t.Context(), "User", "release")), c.want)
		equal(t, name+", on another branch", must(w.repo.IsMaintainer(t.Context(), "User", "main")), false)
		if strings.HasPrefix(name, "broken") && !strings.Contains(w.log.String(), "OWNERS") {
			t.Errorf("%s: nothing was logged", name)
		}
	}
}
