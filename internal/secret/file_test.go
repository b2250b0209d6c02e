package secret

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestFileFollowsRotationAndOutlastsAGap(t *testing.T) {
	path := filepath.Join(t.TempDir(), "token")
	if _, err := OpenFile(path); err == nil {
		t.Error("a missing file opened")
	}
	f := &File{path: path}
	for _, c := range [][2]string{{"\ufefffirst\r\n", "first"}, {"\n", "first"}, {"second", "second"}} {
		if err := os.WriteFile(path, []byte(c[0]), 0o600); err != nil {
			t.Fatal(err)
		}
		if f.read = (time.Time{}); f.Text() != c[1] {
			t.Errorf("after writing %q: %q, want %q", c[0], f.Text(), c[1])
		}
	}
}
