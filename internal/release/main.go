// Command release builds the archives of a release, with their checksums. Run
// it from the module's root:
//
//	go run ./internal/release -version v1.2.3
//
// The same source, version and Go release give the same bytes. download.sh is
// how the Action fetches them, and depends on their names.
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	program         = "ci-triage"
	versionVariable = "github.com/citriage/ci-triage/internal/cli.version"
	allTargets      = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64"
)

func main() {
	version := flag.String("version", "", "the release, such as v1.2.3 (required)")
	targets := flag.String("targets", allTargets, "the systems to build for")
	out := flag.String("out", "dist", "the directory to write to")
	flag.Parse()
	if err := release(*version, strings.Split(*targets, ","), *out); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

var (
	versionForm = regexp.MustCompile(`^v\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`)
	targetForm  = regexp.MustCompile(`^\w+/\w+$`)
)

// release writes an archive for each target, and SHA256SUMS last.
func release(version string, targets []string, out string) error {
	if !versionForm.MatchString(version) {
		return fmt.Errorf("-version is %q; give one such as v1.2.3", version)
	}
	for _, target := range targets {
		if !targetForm.MatchString(target) {
			return fmt.Errorf("%q is not a target such as linux/amd64", target)
		}
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, target := range targets {
		goos, goarch, _ := strings.Cut(target, "/")
		name, archive, err := system{goos, goarch}.archive(version)
		if err != nil {
			return fmt.Errorf("building for %s: %w", target, err)
		}
		if err := os.WriteFile(filepath.Join(out, name), archive, 0o644); err != nil {
			return err
		}
		fmt.Println(filepath.Join(out, name))
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums, 0o644)
}

// A system is what a binary is built for.
type system struct{ os, arch string }

func (s system) archive(version string) (name string, content []byte, err error) {
	binary, suffix, pack := program, ".tar.gz", tarball
	if s.os == "windows" {
		binary, suffix, pack = program+".exe", ".zip", zipFile
	}
	dir := strings.Join([]string{program, version, s.os, s.arch}, "_")
	files := []file{{name: dir + "/LICENSE", mode: 0o644}, {name: dir + "/README.md", mode: 0o644}}
	for i := range files {
		if files[i].content, err = os.ReadFile(filepath.Base(files[i].name)); err != nil {
			return "", nil, fmt.Errorf("%w; run this from the module's root", err)
		}
	}
	licenses, err := s.licenses()
	if err != nil {
		return "", nil, err
	}
	executable, err := s.build(version)
	if err != nil {
		return "", nil, err
	}
	content, err = pack(append(files, file{dir + "/THIRD_PARTY_LICENSES", 0o644, licenses}, file{dir + "/" + binary, 0o755, executable}))
	return dir + suffix, content, err
}

func (s system) build(version string) (executable []byte, err error) {
	dir, err := os.MkdirTemp("", "ci-triage-release-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	path := filepath.Join(dir, program)
	if _, err := s.goCommand("build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w -X "+versionVariable+"="+version, "-o", path, "."); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

func (s system) goCommand(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+s.os, "GOARCH="+s.arch)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w\n%s", args[0], err, &stderr)
	}
	return string(output), nil
}
