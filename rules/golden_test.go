package rules

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var update = flag.Bool("update", false, "rewrite the .out files in testdata")

var today = time.Date(2025, 6, 1, 12, 0, 0, 0, time.UTC)

// Each testdata/check/NAME.yaml gives the messages in NAME.out. To add a case,
// write the first, run "go test ./rules -update", and read the second.
func TestMessages(t *testing.T) {
	for _, path := range glob(t, "testdata/check/*.yaml") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			_, problems := Check(today, Source{Name: filepath.Base(path), Text: readFile(t, path)})
			got := "no problems\n"
			if problems != nil {
				got = problems.Error() + "\n"
			}
			golden := strings.TrimSuffix(path, ".yaml") + ".out"
			if *update {
				if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if want := string(readFile(t, golden)); got != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}

func glob(t testing.TB, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return paths
}

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return text
}
