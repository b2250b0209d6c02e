package scan

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// maxZstdWindow bounds the memory that a zstd file may ask for. Only the options
// --long and --ultra go past 8 MB.
const maxZstdWindow = 32 << 20

// A format is a kind of file that is not text.
type format struct {
	name   string
	magics []string                           // how such a file may start
	open   func(io.Reader) (io.Reader, error) // nil if it is refused
}

var formats = []format{
	{"gzip", []string{"\x1f\x8b\x08"}, func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) }},
	{"bzip2", bzip2Magics(), func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil }},
	{"zstd", []string{"\x28\xb5\x2f\xfd", "\x50\x2a\x4d\x18"}, func(r io.Reader) (io.Reader, error) {
		// At this concurrency it starts no goroutine, and so needs no Close.
		return zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
	}},
	// Go's xz library allocates whatever the file asks for, up to 4 GB.
	{"xz", []string{"\xfd7zXZ\x00"}, nil},
	{"lzma", []string{"\x5d\x00\x00"}, nil},
	{"lzip", []string{"LZIP\x01"}, nil},
	{"lz4", []string{"\x04\x22\x4d\x18", "\x02\x21\x4c\x18"}, nil},
	{"lzop", []string{"\x89LZO\x00"}, nil},
	{"Snappy", []string{"\xff\x06\x00\x00sNaPpY"}, nil},
	{"compress (.Z)", []string{"\x1f\x9d"}, nil},
	{"7z", []string{"7z\xbc\xaf\x27\x1c"}, nil},
	{"RAR", []string{"Rar!\x1a\x07"}, nil},
	{"PDF", []string{"%PDF-1.", "%PDF-2."}, nil},
	{"PNG", []string{"\x89PNG\r\n"}, nil},
	{"JPEG", []string{"\xff\xd8\xff"}, nil},
	{"ELF", []string{"\x7fELF"}, nil},
	{"SQLite", []string{"SQLite format 3\x00"}, nil},
}

// zipFormat is not among formats, since Walk reads it and only Scan refuses it.
var zipFormat = format{name: "zip", magics: []string{"PK\x03\x04", "PK\x05\x06"}}

// bzip2Magics reach past "BZh" and the level, which could be text, to the first
// block or the end.
func bzip2Magics() (magics []string) {
	for _, level := range "123456789" {
		magics = append(magics, "BZh"+string(level)+"1AY&SY", "BZh"+string(level)+"\x17rE8P\x90")
	}
	return magics
}

// formatOf returns the format of the file that starts with head, or nil for text.
func formatOf(head []byte) *format {
	for i := range formats {
		if formats[i].starts(head) {
			return &formats[i]
		}
	}
	return nil
}

func (f *format) starts(head []byte) bool {
	return slices.ContainsFunc(f.magics, func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) })
}

func (f *format) refusal() error {
	return fmt.Errorf("the file is in %s format, which is not read: give it as text, or compressed with gzip, bzip2 or zstd", f.name)
}

// An unpacker decompresses, and words the errors of damaged data.
type unpacker struct {
	format   *format
	packed   io.Reader
	unpacked io.Reader
}

func (u *unpacker) Read(p []byte) (n int, err error) {
	if u.unpacked == nil {
		u.unpacked, err = u.format.open(bufio.NewReaderSize(u.packed, packedBufferBytes))
	}
	if err == nil {
		n, err = u.unpacked.Read(p)
	}
	switch {
	case err == nil || errors.Is(err, io.EOF):
		return n, err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return n, fmt.Errorf("the %s data ends early", u.format.name)
	}
	return n, fmt.Errorf("unpacking %s data: %w", u.format.name, err)
}
