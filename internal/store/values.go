package store

import (
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"fmt"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/clip"
)

// maxNameBytes keeps three names within one entry of a PostgreSQL index.
const maxNameBytes = 800

// longText is a valid UTF-8 argument that is in no index, and is stored whole.
type longText string

// storable passes every string argument through storableName, on the way in and
// in look-ups alike, so that no stranger's text can make a statement fail.
func storable(args []any) []any {
	out := make([]any, len(args))
	for i, arg := range args {
		switch v := arg.(type) {
		case string:
			out[i] = storableName(v)
		case longText:
			out[i] = string(v)
		default:
			out[i] = arg
		}
	}
	return out
}

// storableName replaces what PostgreSQL refuses in text, and shortens what it
// cannot index. Long names that differ stay different.
func storableName(s string) string {
	s = validText(s)
	if len(s) <= maxNameBytes {
		return s
	}
	sum := sha256.Sum256([]byte(s))
	suffix := fmt.Sprintf("…%x", sum[:8])
	return clip.Bytes(s, maxNameBytes-len(suffix)) + suffix
}

func validText(s string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "\x00", "\uFFFD")
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// hashKey returns a number that stands for some bytes in an index.
func hashKey(data []byte) int64 {
	sum := sha256.Sum256(data)
	return int64(binary.BigEndian.Uint64(sum[:]) >> 1)
}

func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// instant scans a column of Unix milliseconds, in which 0 and NULL mean unknown.
type instant struct{ *time.Time }

func (t instant) Scan(value any) error {
	var ms sql.NullInt64
	if err := ms.Scan(value); err != nil {
		return err
	}
	*t.Time = time.Time{}
	if ms.Int64 != 0 {
		*t.Time = time.UnixMilli(ms.Int64).UTC()
	}
	return nil
}
