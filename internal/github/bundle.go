package github

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/citriage/ci-triage/internal/run"
)

// maxDirectoryBytes bounds a zip file's table of contents, which archive/zip
// holds in memory before it can be counted.
const maxDirectoryBytes = 24 << 20

// A bundle is a downloaded artifact: a zip file, or one file as it was uploaded.
type bundle struct {
	file    *os.File
	linked  bool // the file still has a name, as on Windows
	size    int64
	entries map[string]*zip.File // by "/path"; nil if it is no zip file
	err     error                // why there is nothing else
}

func newBundle(content io.Reader, limit int64) (*bundle, error) {
	file, err := os.CreateTemp("", "ci-triage-artifact-")
	if err != nil {
		return nil, err
	}
	// Without a name, the file is gone even if the process is killed.
	b := &bundle{file: file, linked: os.Remove(file.Name()) != nil}
	b.size, err = io.Copy(file, io.LimitReader(content, limit+1))
	if err == nil && b.size > limit {
		err = tooLarge(b.size, limit)
	}
	if err == nil {
		err = b.readDirectory()
	}
	if err != nil {
		return nil, errors.Join(err, b.close())
	}
	return b, nil
}

func (b *bundle) readDirectory() error {
	var magic [4]byte
	_, _ = b.file.ReadAt(magic[:], 0) // a shorter file is no zip file
	if s := string(magic[:]); s != "PK\x03\x04" && s != "PK\x05\x06" {
		return nil
	}
	source := &meteredFile{b.file, maxDirectoryBytes}
	archive, err := zip.NewReader(source, b.size)
	if errors.Is(err, errTooManyEntries) || archive != nil && len(archive.File) > run.MaxEntries {
		return errTooManyEntries
	}
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return err
	}
	source.left = -1
	b.entries = map[string]*zip.File{}
	for _, entry := range archive.File {
		if entry.Mode().IsRegular() {
			b.entries[path.Clean("/"+strings.ReplaceAll(entry.Name, `\`, "/"))] = entry
		}
	}
	return nil
}

var errTooManyEntries = fmt.Errorf("%w: an archive may have %d entries", ErrTooLarge, run.MaxEntries)

// A meteredFile fails once left bytes have been read, unless left is negative.
type meteredFile struct {
	file io.ReaderAt
	left int
}

func (m *meteredFile) ReadAt(p []byte, offset int64) (int, error) {
	if m.left >= 0 {
		if len(p) > m.left {
			return 0, errTooManyEntries
		}
		m.left -= len(p)
	}
	return m.file.ReadAt(p, offset)
}

// names returns the files of the bundle, if it is placed at dir.
func (b *bundle) names(dir string) []string {
	if b.entries == nil {
		return []string{dir}
	}
	names := make([]string, 0, len(b.entries))
	for name := range b.entries {
		names = append(names, dir+name)
	}
	return names
}

// open returns the entry "/path", or the whole for any name without a slash.
func (b *bundle) open(name string) (io.ReadCloser, error) {
	if !strings.HasPrefix(name, "/") {
		return io.NopCloser(io.NewSectionReader(b.file, 0, b.size)), nil
	}
	if entry := b.entries[name]; entry != nil {
		return entry.Open()
	}
	return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
}

func (b *bundle) close() error {
	err := b.file.Close()
	if b.linked {
		err = errors.Join(err, os.Remove(b.file.Name()))
	}
	return err
}
