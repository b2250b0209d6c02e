package scan

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/citriage/ci-triage/internal/run"
)

type entry struct{ name, content string }

func tarred(t *testing.T, entries ...entry) string {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	err := w.WriteHeader(&tar.Header{Name: "link.log", Typeflag: tar.TypeSymlink, Linkname: "elsewhere"})
	for _, e := range entries {
		err = errors.Join(err, w.WriteHeader(&tar.Header{Name: e.name, Size: int64(len(e.content))}))
		_, _ = io.WriteString(w, e.content) // Close reports a failure
	}
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func zipped(t *testing.T, method uint16, entries ...entry) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, e := range entries {
		f, err := w.CreateHeader(&zip.FileHeader{Name: e.name, Method: method})
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.WriteString(f, e.content) // Close reports a failure
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// walkLogs returns the entries named *.log, each with its content or its error.
func walkLogs(t *testing.T, archive string, budget *Budget) (got []entry, err error) {
	isLog := func(name string) bool { return strings.HasSuffix(name, ".log") }
	err = Walk(t.Context(), strings.NewReader(archive), budget, isLog, func(name string, in *Input) error {
		content, err := io.ReadAll(in)
		if err != nil {
			content = []byte(err.Error())
		}
		got = append(got, entry{name, string(content)})
		return nil
	})
	return got, err
}

func TestWalk(t *testing.T) {
	entries := []entry{{"./pods/a.log", "one"}, {"skipped.txt", "no"}, {`..\up\b.log`, gzipped("two")}, {"/c.log", ""}}
	want := []entry{{"pods/a.log", "one"}, {"up/b.log", "two"}, {"c.log", ""}}
	for name, archive := range map[string]string{
		"tar": tarred(t, entries...), "tar.gz": gzipped(tarred(t, entries...)),
		"tar.zst": zstdPacked(t, tarred(t, entries...)),
		"zip":     zipped(t, zip.Deflate, entries...), "zip.gz": gzipped(zipped(t, zip.Store, entries...)),
	} {
		if got, err := walkLogs(t, archive, nil); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestWalkRefusesBadArchives(t *testing.T) {
	first, big := entry{"a.log", "one"}, entry{"big.txt", strings.Repeat("\x00", 2<<20)}
	bomb := entry{"bomb.log", gzipped(big.content)}
	packed := gzipped(tarred(t, first))
	for _, c := range []struct {
		name, archive string
		want          []entry
		err           string
	}{
		{"a log", strings.Repeat("text\n", 200), nil, "invalid tar header"},
		{"xz", "\xfd7zXZ\x00", nil, "in xz format"},
		{"short tar", tarred(t, first, big)[:9000], []entry{first}, "unexpected EOF"},
		{"wrong checksum", packed[:len(packed)-8] + "12345678", []entry{first}, "checksum"},
		{"short zip", zipped(t, zip.Store, first)[:50], nil, "not a valid zip"},
		{"tar bomb", gzipped(tarred(t, first, big, first)), []entry{first}, "8 GB"},
		{"bomb in a tar", tarred(t, bomb), []entry{{bomb.name, errRunLimit.Error()}}, "8 GB"},
		{"zip bomb", zipped(t, zip.Deflate, entry{bomb.name, big.content}), []entry{{bomb.name, errRunLimit.Error()}}, "<nil>"},
	} {
		budget := new(Budget)
		budget.spent.Store(run.MaxRunBytes - 1<<20)
		if got, err := walkLogs(t, c.archive, budget); !slices.Equal(got, c.want) || !strings.Contains(fmt.Sprint(err), c.err) {
			t.Errorf("%s: got %.40q, %v", c.name, got, err)
		}
	}
}

func TestWalkLimitsEntries(t *testing.T) {
	many := slices.Repeat([]entry{{"a", ""}}, run.MaxEntries+1)
	longNames := slices.Repeat([]entry{{strings.Repeat("a", 60_000), ""}}, 400)
	for _, c := range []struct {
		archive string
		want    error
	}{
		{tarred(t, many...), errEntryLimit},
		{zipped(t, zip.Store, many...), errEntryLimit},
		{zipped(t, zip.Store, longNames...), errDirectoryLimit},
	} {
		if _, err := walkLogs(t, c.archive, nil); !errors.Is(err, c.want) {
			t.Errorf("got %v, want %v", err, c.want)
		}
	}
}

func TestWalkChargesATarOnce(t *testing.T) {
	archive, budget := tarred(t, entry{"a.log", strings.Repeat("x", 100_000)}), new(Budget)
	if _, err := walkLogs(t, archive, budget); err != nil || budget.spent.Load() != int64(len(archive)) {
		t.Errorf("charged %d for %d bytes, %v", budget.spent.Load(), len(archive), err)
	}
}
