package secret

import (
	"bytes"
	"fmt"
	"os"
	"sync"
	"time"
)

// recheck is how often a File is read again. Masking asks for it at every line.
const recheck = 200 * time.Millisecond

// A File is a secret on disk that may be rotated while we run. It is safe for concurrent use.
type File struct {
	path string

	mu    sync.Mutex
	value []byte
	read  time.Time
}

// OpenFile reads a secret, which must not be empty.
func OpenFile(path string) (*File, error) {
	f := &File{path: path}
	return f, f.reload()
}

// Bytes returns the secret without the white space around it. While the file is
// missing or empty, as it can be in the middle of a rotation, the last value stands.
func (f *File) Bytes() []byte {
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Since(f.read) >= recheck {
		_ = f.reload()
	}
	return f.value
}

// Text is Bytes as a string.
func (f *File) Text() string { return string(f.Bytes()) }

func (f *File) reload() error {
	f.read = time.Now()
	text, err := os.ReadFile(f.path)
	if err != nil {
		return err
	}
	if text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff"))); len(text) == 0 {
		return fmt.Errorf("%s is empty", f.path)
	}
	f.value = text
	return nil
}
