package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// TestRelease releases a tiny stand-in for the product, which takes minutes to
// build for another system.
func TestRelease(t *testing.T) {
	t.Chdir(t.TempDir())
	module := strings.TrimSuffix(versionVariable, "/internal/cli.version")
	must(0, os.MkdirAll("internal/cli", 0o755))
	for name, text := range map[string]string{
		"go.mod": "module " + module, "LICENSE": "ours", "README.md": "read me",
		"main.go":             `package main; import "` + module + `/internal/cli"; func main() { cli.Print() }`,
		"internal/cli/cli.go": `package cli; var version string; func Print() { println(version) }`,
	} {
		must(0, os.WriteFile(name, []byte(text), 0o644))
	}
	for _, out := range []string{"first", "second"} {
		must(0, release("v1.2.3-rc.1", []string{"linux/amd64"}, out))
	}

	const dir = "ci-triage_v1.2.3-rc.1_linux_amd64"
	archive := must(os.ReadFile("first/" + dir + ".tar.gz"))
	if got, want := string(must(os.ReadFile("second/SHA256SUMS"))), fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(archive), dir); got != want {
		t.Errorf("the second build's sums are %q, want the first's, %q", got, want)
	}
	entries := tar.NewReader(must(gzip.NewReader(bytes.NewReader(archive))))
	for _, want := range []struct {
		name, holds string
		mode        int64
	}{
		{"LICENSE", "ours", 0o644}, {"README.md", "read me", 0o644}, {"THIRD_PARTY_LICENSES", "", 0o644}, {"ci-triage", "v1.2.3-rc.1", 0o755},
	} {
		header := must(entries.Next())
		if header.Name != dir+"/"+want.name || header.Mode != want.mode || !bytes.Contains(must(io.ReadAll(entries)), []byte(want.holds)) {
			t.Errorf("got %s with mode %o, want %+v", header.Name, header.Mode, want)
		}
	}
}

func TestZipFile(t *testing.T) {
	data := must(zipFile([]file{{"dir/ci-triage.exe", 0o755, []byte("binary")}}))
	if got := must(fs.ReadFile(must(zip.NewReader(bytes.NewReader(data), int64(len(data)))), "dir/ci-triage.exe")); string(got) != "binary" {
		t.Errorf("got %q", got)
	}
}

func TestBadArguments(t *testing.T) {
	for want, args := range map[string][2]string{
		"such as v1.2.3":      {"1.2", "linux/amd64"},
		"such as linux/amd64": {"v1.2.3", "linux"},
		"module's root":       {"v1.2.3", "linux/amd64"},
	} {
		if err := release(args[0], args[1:], t.TempDir()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", args, err, want)
		}
	}
}
