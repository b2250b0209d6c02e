package cli

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/citriage/ci-triage/internal/junit"
	"github.com/citriage/ci-triage/internal/prow"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/scan"
)

// stdinName is the file name that evidence from standard input carries.
const stdinName = "stdin"

// zipMagic begins a zip file.
const zipMagic = "PK\x03\x04"

// openLocal opens a directory, a zip of one, a log, a report or standard input.
// Only the logs of an Actions run give several targets, of which job picks.
func (p Process) openLocal(ctx context.Context, path, job string) ([]*target, error) {
	if path == "-" {
		return openFile(&oneFile{name: stdinName}, p.Stdin)
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, badInput("%q does not exist; give a directory, a file, - for standard input, or a URL that begins with https://, gs:// or s3://", path)
	} else if err != nil {
		return nil, inputError{err}
	}
	targets, err := openPath(ctx, path, file, job)
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	shared := &sharedFile{file: file}
	for _, t := range targets {
		shared.users.Add(1)
		t.closer = shared
	}
	return targets, nil
}

// A sharedFile is closed by the last of its users.
type sharedFile struct {
	file  io.Closer
	users atomic.Int32
}

func (s *sharedFile) Close() error {
	if s.users.Add(-1) == 0 {
		return s.file.Close()
	}
	return nil
}

func openPath(ctx context.Context, path string, file *os.File, job string) ([]*target, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, inputError{err}
	}
	one := &oneFile{name: filepath.Base(path)}
	switch {
	case info.IsDir():
		return openTree(ctx, path, os.DirFS(path), false, job)
	case !info.Mode().IsRegular(): // a pipe
		return openFile(one, file)
	case strings.EqualFold(filepath.Ext(path), ".zip"), isZip(file):
		archive, err := zip.NewReader(file, info.Size())
		if err != nil {
			return nil, badInput("%s is an archive that cannot be read: %w", path, err)
		}
		if len(archive.File) > run.MaxEntries {
			return nil, badInput("%s has more than %d entries", path, run.MaxEntries)
		}
		return openTree(ctx, path, archive, true, job)
	}
	one.path = path
	return openFile(one, file)
}

func isZip(file io.ReaderAt) bool {
	var magic [len(zipMagic)]byte
	_, _ = file.ReadAt(magic[:], 0) // a shorter file is none
	return string(magic[:]) == zipMagic
}

// withoutWrapper steps into the one directory of a zip that was made from outside it.
// It stays out of those whose names the globs for reports go by.
func withoutWrapper(archive fs.FS) fs.FS {
	entries, _ := fs.ReadDir(archive, ".")
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "__MACOSX" })
	if len(entries) == 1 && entries[0].IsDir() && entries[0].Name() != "artifacts" && entries[0].Name() != "ctrf" {
		if inner, err := fs.Sub(archive, entries[0].Name()); err == nil {
			return inner
		}
	}
	return archive
}

// copiedBuild matches the name of a directory that was copied from a bucket as
// JOB/BUILD. Short numbers could be anything.
var copiedBuild = regexp.MustCompile(`^[0-9]{16,}$`)

func openTree(ctx context.Context, path string, dir fs.FS, zipped bool, job string) ([]*target, error) {
	if jobs, err := openLogArchive(ctx, path, dir, job); len(jobs) > 0 || err != nil {
		return jobs, err
	}
	if zipped {
		dir = withoutWrapper(dir)
	}
	r, err := prow.OpenDir(ctx, dir)
	if err != nil {
		return nil, badInput("%s: %w", path, err)
	}
	if r.Empty {
		return nil, badInput("%s is not a run: name the directory that holds build-log.txt, or a log or a test report", path)
	}
	if full, err := filepath.Abs(path); err == nil && r.Job == "" && copiedBuild.MatchString(filepath.Base(full)) {
		r.Job = filepath.Base(filepath.Dir(full))
	}
	return []*target{prowTarget(r)}, nil
}

// tarMagicOffset is where a tar archive says that it is one.
const tarMagicOffset = 257

// openFile makes a run of one log or report, told apart by how content begins.
func openFile(one *oneFile, content io.Reader) ([]*target, error) {
	var consumed bytes.Buffer
	in := scan.Open(io.TeeReader(content, &consumed), nil)
	head, isReport := in.Head(), junit.IsReport(in)
	one.stream = io.MultiReader(&consumed, content)
	r := &run.Run{Files: one}
	switch {
	case bytes.HasPrefix(head, []byte(zipMagic)), len(head) > tarMagicOffset && bytes.HasPrefix(head[tarMagicOffset:], []byte("ustar")):
		return nil, badInput("%s is an archive: unpack it, and give the directory", one.name)
	case isReport:
		r.Reports = []string{"*"}
	default:
		r.Logs = []run.Log{{Name: one.name}}
	}
	return []*target{{Run: r}}, nil
}

// oneFile is the artifacts of a run that is a single file.
type oneFile struct {
	name   string
	path   string    // empty for a pipe, which can be read only once
	stream io.Reader // a pipe's content
	taken  atomic.Bool
}

func (f *oneFile) Glob(_ context.Context, pattern string) ([]string, error) {
	matches, err := doublestar.Match(pattern, f.name)
	if !matches {
		return nil, err
	}
	return []string{f.name}, nil
}

func (f *oneFile) Open(_ context.Context, name string) (io.ReadCloser, error) {
	switch {
	case name != f.name:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	case f.path != "":
		return os.Open(f.path)
	case f.taken.Swap(true):
		return nil, errors.New("a pipe can be read only once; save it to a file")
	}
	return io.NopCloser(f.stream), nil
}
