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

// openLocal opens a directory, a zip of one, a log, a JUnit file or standard input.
func (p Process) openLocal(ctx context.Context, path string) (*target, error) {
	if path == "-" {
		return openFile(&oneFile{name: stdinName}, p.Stdin)
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, badInput("%q does not exist; give a directory, a file, - for standard input, or a URL that begins with https://, gs:// or s3://", path)
	} else if err != nil {
		return nil, inputError{err}
	}
	t, err := openPath(ctx, path, file)
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	t.closer = file
	return t, nil
}

func openPath(ctx context.Context, path string, file *os.File) (*target, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, inputError{err}
	}
	one := &oneFile{name: filepath.Base(path)}
	switch {
	case info.IsDir():
		return openDir(ctx, path, os.DirFS(path))
	case !info.Mode().IsRegular(): // a pipe
		return openFile(one, file)
	case strings.EqualFold(filepath.Ext(path), ".zip"):
		archive, err := zip.NewReader(file, info.Size())
		if err != nil {
			return nil, badInput("%s: %w", path, err)
		}
		if len(archive.File) > run.MaxEntries {
			return nil, badInput("%s has more than %d entries", path, run.MaxEntries)
		}
		return openDir(ctx, path, withoutWrapper(archive))
	}
	one.path = path
	return openFile(one, file)
}

// withoutWrapper steps into the one directory of a zip that was made from outside it.
func withoutWrapper(archive fs.FS) fs.FS {
	entries, _ := fs.ReadDir(archive, ".")
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == "__MACOSX" })
	if len(entries) == 1 && entries[0].IsDir() && entries[0].Name() != "artifacts" {
		if inner, err := fs.Sub(archive, entries[0].Name()); err == nil {
			return inner
		}
	}
	return archive
}

// copiedBuild matches the name of a directory that was copied from a bucket as
// JOB/BUILD. Short numbers could be anything.
var copiedBuild = regexp.MustCompile(`^[0-9]{16,}$`)

func openDir(ctx context.Context, path string, dir fs.FS) (*target, error) {
	r, err := prow.OpenDir(ctx, dir)
	if err != nil {
		return nil, badInput("%s: %w", path, err)
	}
	if r.Empty {
		return nil, badInput("%s is not a run: name the directory that holds build-log.txt, or a log or JUnit file", path)
	}
	if full, err := filepath.Abs(path); err == nil && r.Job == "" && copiedBuild.MatchString(filepath.Base(full)) {
		r.Job = filepath.Base(filepath.Dir(full))
	}
	return prowTarget(r), nil
}

// tarMagicOffset is where a tar archive says that it is one.
const tarMagicOffset = 257

// openFile makes a run of one log or JUnit file, told apart by how content begins.
func openFile(one *oneFile, content io.Reader) (*target, error) {
	var consumed bytes.Buffer
	head := scan.Open(io.TeeReader(content, &consumed), nil).Head()
	one.stream = io.MultiReader(&consumed, content)
	r := &run.Run{Files: one}
	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")), len(head) > tarMagicOffset && bytes.HasPrefix(head[tarMagicOffset:], []byte("ustar")):
		return nil, badInput("%s is an archive: unpack it, and give the directory", one.name)
	case junit.Sniff(head):
		r.Reports = []string{"*"}
	default:
		r.Logs = []run.Log{{Name: one.name}}
	}
	return &target{Run: r}, nil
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
