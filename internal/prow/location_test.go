package prow

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const pullPath = "pr-logs/pull/acme_shop/17/unit/204"

func mustParse(t testing.TB, address string) Location {
	t.Helper()
	l, err := ParseURL(address)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// announcements returns each way of naming a path in the bucket "logs-1".
func announcements(scheme, path string) []string {
	forms := map[string][]string{
		"gs": {
			"gs://logs-1/%s", " gs://logs-1/%s/\n", "gs://logs-1/%s/artifacts/a%%20b.txt",
			"https://prow.example/view/gs/logs-1/%s#1:build-log.txt%%3A7", "https://prow.example/view/gcs/logs-1/%s?x=1",
			"HTTP://CI.example:8080/prow/view/gs/logs-1/%s", "https://prow.example/view/logs-1/%s",
			"https://gcsweb.example/gcs/logs-1/%s/", "https://storage.googleapis.com/logs-1/%s/build-log.txt",
			"https://logs-1.storage.googleapis.com/%s/finished.json", "https://storage.cloud.google.com/logs-1/%s",
			"https://console.cloud.google.com/storage/browser/logs-1/%s",
		},
		"s3": {
			"s3://logs-1/%s", "https://prow.example/view/s3/logs-1/%s", "https://gcsweb.example/s3/logs-1/%s/",
			"https://logs-1.s3.eu-west-1.amazonaws.com/%s/build-log.txt", "https://s3.amazonaws.com/logs-1/%s",
		},
	}[scheme]
	for i, form := range forms {
		forms[i] = fmt.Sprintf(form, path)
	}
	return forms
}

func TestParseURLReadsEachLayout(t *testing.T) {
	for path, want := range map[string]string{
		pullPath:                             "presubmit unit 204 17",
		"pr-logs/pull/17/unit/204":           "presubmit unit 204 17",
		"pr-logs/pull/2048/17/unit/204":      "presubmit unit 204 17",
		"pr-logs/pull/batch/17/unit/204":     "presubmit unit 204 17",
		"pr-logs/pull/batch/unit/204":        "batch unit 204 0",
		"logs/e2e-4.1-to-4.2/9":              "branch e2e-4.1-to-4.2 9 0",
		"logs/logs/nightly/9":                "branch nightly 9 0",
		"team/a/" + pullPath:                 "presubmit unit 204 17",
		"pr-logs/directory/unit/204.txt":     "index unit 204 0",
		"pr-logs/directory/unit/204":         "index unit 204 0",
		"pr-logs/directory/unit":             "index unit  0",
		"logs/nightly/latest-build.txt":      "branch nightly  0",
		"pr-logs/pull/acme_shop/17/unit":     "presubmit unit  17",
		"logs/a/1/artifacts/" + pullPath:     "branch a 1 0",
		pullPath + "/artifacts/logs/other/3": "presubmit unit 204 17",
	} {
		l := mustParse(t, "https://prow.example/job-history/gs/b/"+path)
		if got := fmt.Sprintf("%s %s %s %d", l.Kind, l.Job, l.Build, l.Pull); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func TestParseURLRefuses(t *testing.T) {
	for address, why := range map[string]string{
		"":                              "must begin with",
		"file:///logs/a/1":              "must begin with",
		"https://ci.example/job/unit/4": "not a page of Deck",
		"https://prow.example/view/prowjob/unit/4":                "does not name the run's bucket",
		"https://prow.example/log?job=unit&id=4":                  "does not name the run's bucket",
		"https://me@prow.example/view/gs/b/logs/a/1":              "user name",
		"gs://b/" + pullPath + "/../../../../other_repo/1/unit/2": `segment ".."`,
		"gs://b/" + pullPath + "/%2e%2E/x":                        "segment",
		"gs://b/logs/a%2Fb/1":                                     "segment",
		`gs://b/logs/a\b/1`:                                       "segment",
		"gs://b/logs//a/1":                                        "segment",
		"gs://b/logs/%61/1":                                       "layout",
		"gs://b/logs/a/latest":                                    "layout",
		"gs://b/pr-logs/pull/acme_shop/017/unit/2":                "layout",
		"gs://b:80/logs/a/1":                                      "bucket name",
		"https://prow.example/view/gs":                            "bucket name",
		"gs://b/logs/a\x00/1":                                     "control character",
		"gs://b/" + strings.Repeat("a", maxURLBytes):              "too long",
	} {
		if _, err := ParseURL(address); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("ParseURL(%.80q) = %.200v, want an error with %q", address, err, why)
		}
	}
}

func TestParseFolder(t *testing.T) {
	const address = "gs://b/saved/run-1/"
	if _, err := ParseURL(address); !errors.Is(err, ErrLayout) {
		t.Errorf("ParseURL: %v", err)
	}
	if l, err := ParseFolder(address); err != nil || l.ID() != "gs://b/saved/run-1" {
		t.Errorf("ParseFolder = %q, %v", l.ID(), err)
	}
}

// Whatever its names, and however it is announced, a run keeps one identity.
func TestIDIsTheSameForEveryAnnouncement(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for range 300 {
		job, build := pick("unit", "view", "gs", "logs", "pull", "batch", "a.b_c-1"), fmt.Sprint(random.Uint64()>>random.IntN(64))
		path := pick("", "team/", "gcs/view/") +
			pick("logs/", "pr-logs/pull/batch/", "pr-logs/pull/7/", "pr-logs/pull/shop/7/", "pr-logs/pull/a_b.c/7/") + job + "/" + build
		scheme := pick("gs", "s3")
		for _, address := range announcements(scheme, path) {
			l := mustParse(t, address)
			if l.ID() != scheme+"://logs-1/"+path || l.Job != job || l.Build != build {
				t.Fatalf("%s: got %+v", address, l)
			}
			checkLocation(t, l)
		}
	}
}

func FuzzParseURL(f *testing.F) {
	for _, path := range []string{pullPath, "logs/a", "pr-logs/directory/a/1.txt"} {
		for _, address := range append(announcements("gs", path), announcements("s3", path)...) {
			f.Add(address)
		}
	}
	f.Fuzz(func(t *testing.T, address string) {
		if l, err := ParseURL(address); err == nil {
			checkLocation(t, l)
		}
	})
}

func checkLocation(t *testing.T, l Location) {
	t.Helper()
	if !fs.ValidPath(l.Path) || strings.ContainsAny(l.ID()+l.URL(), "%?#\\ \n<>()\"") {
		t.Fatalf("unsafe location %+v", l)
	}
	for _, address := range []string{l.ID(), l.URL()} {
		again := mustParse(t, address)
		again.deck, again.gcsweb = l.deck, l.gcsweb
		if again != l {
			t.Fatalf("%s reads as %+v, not %+v", address, again, l)
		}
	}
}

func TestBelongsTo(t *testing.T) {
	repos := []string{"acme/main", "acme/shop", "acme/shop_v2", "acme_shop/v2", "other/shop", "shop/v2"}
	for _, c := range []struct{ path, defaultRepo, owners string }{
		{"pr-logs/pull/acme_shop/1/j/2", "", "acme/shop"},
		{"pr-logs/pull/Acme_Shop/1/j/2", "acme/main", "acme/shop"},
		{"pr-logs/pull/acme_main/1/j/2", "acme/main", "acme/main"},
		{"pr-logs/pull/acme_shop_v2/1/j/2", "acme/main", "acme/shop_v2 acme_shop/v2"},
		{"pr-logs/pull/1/j/2", "acme/main", "acme/main"},
		{"pr-logs/pull/1/j/2", "", ""},
		{"pr-logs/pull/shop/1/j/2", "acme/main", "acme/shop"},
		{"pr-logs/pull/shop/1/j/2", "", ""},
		{"pr-logs/pull/shop_v2/1/j/2", "acme/main", "acme/shop_v2 shop/v2"},
		{"pr-logs/pull/shop_v2/1/j/2", "", "shop/v2"},
		{"pr-logs/pull/v2/1/j/2", "acme_shop/main", "acme_shop/v2"},
		{"pr-logs/pull/batch/j/2", "acme/main", ""},
		{"pr-logs/directory/j/2", "acme/main", ""},
		{"logs/j/2", "acme/main", ""},
	} {
		l := mustParse(t, "gs://b/"+c.path)
		for _, repo := range repos {
			if got := l.BelongsTo(repo, c.defaultRepo); got != slices.Contains(strings.Fields(c.owners), repo) {
				t.Errorf("%s with default %q: BelongsTo(%s) = %t", c.path, c.defaultRepo, repo, got)
			}
		}
	}
}

func TestLink(t *testing.T) {
	for _, c := range []struct{ site, file, want string }{
		{"https://prow.example/view/gcs/", "build-log.txt", "https://prow.example/view/gs/b/logs/j/1#1:build-log.txt%3A12"},
		{"https://prow.example/view/gs/", "artifacts/a b%23.log", "https://storage.googleapis.com/b/logs/j/1/artifacts/a%20b%2523.log"},
		{"https://prow.example/view/s3/", "artifacts/a.log", "https://prow.example/view/s3/b/logs/j/1"},
		{"https://web.example/gcs/", "build-log.txt", "https://web.example/gcs/b/logs/j/1/build-log.txt"},
		{"gs://", "build-log.txt", "https://storage.googleapis.com/b/logs/j/1/build-log.txt"},
		{"s3://", "build-log.txt", ""},
	} {
		if got := mustParse(t, c.site+"b/logs/j/1").link(c.file, 12); got != c.want {
			t.Errorf("%s, %s: got %q, want %q", c.site, c.file, got, c.want)
		}
	}
}
