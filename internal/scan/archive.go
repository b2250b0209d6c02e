package scan

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	"github.com/citriage/ci-triage/internal/run"
)

var errEntryLimit = fmt.Errorf("the archive has more than %d entries, and the rest were skipped", run.MaxEntries)

// Walk calls visit with each regular file of a tar or zip archive, gzipped or
// not, whose name want accepts. Names are slash-separated and relative. The
// content is valid until visit returns; budget may be nil.
//
// Any error means that some entries were not visited. It is ctx's, visit's, or
// one about the archive that is fit for a notice.
func Walk(ctx context.Context, r io.Reader, budget *Budget, want func(name string) bool, visit func(name string, content *Input) error) error {
	w := walker{ctx: ctx, budget: budget, want: want, visit: visit}
	in := unpack(r, budget)
	if bytes.HasPrefix(in.head, []byte("PK\x03\x04")) || bytes.HasPrefix(in.head, []byte("PK\x05\x06")) {
		return w.zip(in)
	}
	return w.tar(in)
}

type walker struct {
	ctx    context.Context
	budget *Budget
	want   func(string) bool
	visit  func(string, *Input) error
}

func (w walker) tar(in *Input) error {
	archive := tar.NewReader(in)
	for entries := 0; w.ctx.Err() == nil; entries++ {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("reading the archive: %w", err)
		case entries == run.MaxEntries:
			return errEntryLimit
		}
		if name := entryName(header.Name); header.FileInfo().Mode().IsRegular() && w.want(name) {
			if err := w.visit(name, Open(archive, w.budget)); err != nil {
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
	archive, err := zip.NewReader(file, size)
	if err != nil {
		return fmt.Errorf("reading the archive: %w", err)
	}
	for i, entry := range archive.File {
		if i == run.MaxEntries {
			return errEntryLimit
		}
		if name := entryName(entry.Name); entry.Mode().IsRegular() && w.want(name) {
			content, err := entry.Open()
			if err != nil {
				return fmt.Errorf("reading %q in the archive: %w", name, err)
			}
			if err := errors.Join(w.visit(name, Open(content, w.budget)), content.Close()); err != nil {
				return err
			}
		}
	}
	return w.ctx.Err()
}

// entryName makes a name fit for matching against globs.
func entryName(name string) string {
	return path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))[1:]
}
