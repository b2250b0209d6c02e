package scan

import (
	"archive/tar"
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path"
	"strings"

	"github.com/citriage/ci-triage/internal/run"
)

// maxDirectoryBytes bounds a zip's list of entries, which is read whole. It has
// room for run.MaxEntries with names of 150 bytes.
const maxDirectoryBytes = 20 << 20

var (
	errEntryLimit     = fmt.Errorf("the archive has more than %d entries, and the rest were skipped", run.MaxEntries)
	errDirectoryLimit = fmt.Errorf("its list of entries is larger than %d MB", maxDirectoryBytes>>20)
)

// Walk calls visit with each regular file of a tar or zip archive, compressed or
// not, whose name want accepts. Names are slash-separated and relative. The
// content is valid until visit returns; budget may be nil.
//
// Any error means that some entries were not visited. It is ctx's, visit's, or
// one about the archive that is fit for a notice.
func Walk(ctx context.Context, r io.Reader, budget *Budget, want func(name string) bool, visit func(name string, content *Input) error) error {
	w := walker{ctx: ctx, budget: budget, want: want, visit: visit}
	in, limit := unpack(Cancelable(ctx, r), budget)
	defer in.packed.readAhead()()
	if zipFormat.starts(in.head) {
		return w.zip(in)
	}
	return w.tar(in, limit)
}

type walker struct {
	ctx    context.Context
	budget *Budget
	want   func(string) bool
	visit  func(string, *Input) error
}

func (w walker) tar(in *Input, limit *limited) error {
	archive := tar.NewReader(in)
	for entries := 0; w.ctx.Err() == nil; entries++ {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			// Only at its very end does compressed data tell whether it was sound.
			_, err := io.Copy(io.Discard, in)
			return err
		case err != nil:
			return fmt.Errorf("reading the archive: %w", err)
		case entries == run.MaxEntries:
			return errEntryLimit
		}
		if name := entryName(header.Name); header.FileInfo().Mode().IsRegular() && w.want(name) {
			limit.budget = nil // the entry's bytes count once, as they are unpacked
			err := w.visit(name, Open(archive, w.budget))
			if limit.budget = w.budget; err != nil {
				return err
			}
		}
	}
	return w.ctx.Err()
}

// zip goes through a temporary file, because a zip's directory is at its end.
func (w walker) zip(in *Input) error {
	file, err := os.CreateTemp("", "ci-triage-*.zip")
	if err != nil {
		return fmt.Errorf("storing the archive: %w", err)
	}
	defer func() {
		_ = file.Close()
		_ = os.Remove(file.Name())
	}()
	size, err := io.Copy(file, in)
	if err != nil {
		return fmt.Errorf("storing the archive: %w", err)
	}
	directory := &meteredFile{file, maxDirectoryBytes}
	archive, err := zip.NewReader(directory, size)
	if err != nil {
		return fmt.Errorf("reading the archive: %w", err)
	}
	directory.left = math.MaxInt64
	for i, entry := range archive.File {
		if i == run.MaxEntries {
			return errEntryLimit
		}
		if name := entryName(entry.Name); entry.Mode().IsRegular() && w.want(name) {
			if err := w.zipEntry(name, entry); err != nil {
				return err
			}
		}
	}
	return w.ctx.Err()
}

func (w walker) zipEntry(name string, entry *zip.File) error {
	content, err := entry.Open()
	if err != nil { // the other entries may be readable
		return w.visit(name, Open(failing{err}, nil))
	}
	defer content.Close()
	return w.visit(name, Open(Cancelable(w.ctx, content), w.budget))
}

// A meteredFile fails once too much has been read from it.
type meteredFile struct {
	file io.ReaderAt
	left int64
}

func (m *meteredFile) ReadAt(p []byte, offset int64) (int, error) {
	if m.left -= int64(len(p)); m.left < 0 {
		return 0, errDirectoryLimit
	}
	return m.file.ReadAt(p, offset)
}

// entryName makes a name fit for matching against globs.
func entryName(name string) string {
	return path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))[1:]
}
