package prow

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/citriage/ci-triage/internal/run"
)

// However a folder walks and whatever it has cached, it finds what matching every name would.
func TestGlobAgreesWithMatchingEveryName(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	path := func(part func() string, last string) string {
		for range random.IntN(4) {
			last = part() + "/" + last
		}
		return last
	}
	files := map[string]string{}
	for range 60 {
		files[path(func() string { return pick("a", "b", "a-b", "c d") }, pick("x.log", "y.xml", "z%23"))] = ""
	}
	buckets, _ := inGCS(t, "logs/j/1", files)
	for range 40 {
		folder := must(buckets.folder(t.Context(), mustParse(t, "gs://logs-1/logs/j/1")))
		for range 5 {
			pattern := path(func() string { return pick("a", "b", "*", "a*", "**", "{a,c d}", "{a/b,b}", "none") }, pick("*", "x.log", "*.{log,xml}", "z*"))
			want := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return !must(doublestar.Match(pattern, name)) })
			equal(t, pattern, must(folder.Glob(t.Context(), pattern)), want)
		}
	}
}

func TestListsNarrowlyAndOnce(t *testing.T) {
	buckets, gcs := inGCS(t, pullPath, multiStage)
	r := must(buckets.Open(t.Context(), mustParse(t, "gs://logs-1/"+pullPath)))
	reports(t, r)
	reports(t, r)
	var deep []string
	requests := slices.Sorted(slices.Values(gcs.Requests()))
	for i, request := range requests {
		verb, name, inRun := strings.Cut(request, " logs-1/"+pullPath+"/")
		switch {
		case !inRun, verb == "read" && !strings.HasSuffix(name, finishedFile), i > 0 && request == requests[i-1]:
			t.Errorf("needless request: %s", request)
		case strings.HasSuffix(name, "**"):
			deep = append(deep, name)
		}
	}
	equal(t, "deep listings", deep, []string{"artifacts/e2e/cleanup/**", "artifacts/e2e/lost/**", "artifacts/e2e/test/**"})
}

func TestManyFoldersAreListedAtOnce(t *testing.T) {
	files := map[string]string{}
	for i := range maxFanOut + 1 {
		files[fmt.Sprintf("nodes/%d/journal", i)] = ""
	}
	buckets, gcs := inGCS(t, "logs/j/1", files)
	folder := must(buckets.folder(t.Context(), mustParse(t, "gs://logs-1/logs/j/1")))
	equal(t, "matches", len(must(folder.Glob(t.Context(), "nodes/*/journal"))), len(files))
	equal(t, "requests", len(gcs.Requests()), 2)
}

func TestListingStopsAtItsLimit(t *testing.T) {
	buckets, _ := inGCS(t, "logs/j/1", map[string]string{"a/1": "", "a/2": "", "a/3": "", "b": ""})
	folder := must(buckets.folder(t.Context(), mustParse(t, "gs://logs-1/logs/j/1")))
	folder.listed[false] = run.MaxEntries - 2
	names, err := folder.Glob(t.Context(), "**")
	if len(names) != 2 || err == nil || !strings.Contains(err.Error(), "more than 100000 objects") {
		t.Errorf("got %v, %v", names, err)
	}
	equal(t, "beside the vast folder", must(folder.Glob(t.Context(), "b")), []string{"b"})
}

func TestFilesStayInsideTheRun(t *testing.T) {
	buckets, gcs := inGCS(t, "logs/j", map[string]string{"1/a": "", "2/a": ""})
	folder := must(buckets.folder(t.Context(), mustParse(t, "gs://logs-1/logs/j/1")))
	if _, err := folder.Open(t.Context(), "../2/a"); !errors.Is(err, fs.ErrInvalid) {
		t.Errorf("Open: %v", err)
	}
	equal(t, "Glob", must(folder.Glob(t.Context(), "../2/*")), nil)
	equal(t, "requests", gcs.Requests(), nil)
}

func TestOpenGivesBytesAsStored(t *testing.T) {
	stored := gzipped("a line\n")
	everywhere(t, map[string]string{buildLog: stored}, func(t *testing.T, r *Run) {
		file := must(r.Files.Open(t.Context(), buildLog))
		defer file.Close()
		equal(t, "content", must(io.ReadAll(file)), []byte(stored))
		if _, err := r.Files.Open(t.Context(), "absent"); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a missing file: %v", err)
		}
	})
}
