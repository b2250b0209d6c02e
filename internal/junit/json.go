package junit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// maxValueBytes bounds one JSON string, which the decoder holds whole. It has
// room for the screenshots that some reporters embed.
const maxValueBytes = 16 << 20

var (
	errLongValue     = fmt.Errorf("the JSON has a value of over %d MB, and the rest was skipped", maxValueBytes>>20)
	errJSONTruncated = errors.New("the JSON ends early, so some results may be missing")
	jsonStart        = regexp.MustCompile(`^(?:\{\s*(?:["}]|$)|\[\s*(?:["\[\]{]|$))`)
)

// isJSON tells JSON by its start, and from XML that follows some lines of a log.
func isJSON(head []byte) bool {
	return jsonStart.Match(bytes.TrimLeft(head, padding)) && !bytes.Contains(head, []byte("\n<"))
}

// A jsonReader reads JSON from the top down, and knows its line. After an error
// nothing more is read, and all calls return at once.
type jsonReader struct {
	decoder *json.Decoder
	source  *backlog
	newline []byte
	line    int // of the last token
	depth   int
	err     error
	// sawKey, unless it is nil, is told every key.
	sawKey func(key []byte)
}

// A backlog keeps what the decoder has taken in and not yet given out.
type backlog struct {
	bytes.Buffer
	r      io.Reader
	offset int64 // of the buffer's start
}

func (b *backlog) Read(p []byte) (int, error) {
	if b.Len() > maxValueBytes {
		return 0, errLongValue
	}
	n, err := b.r.Read(p[:min(len(p), 64<<10)])
	if b.offset == 0 && b.Len() == 0 { // the decoder takes no byte-order mark
		n = copy(p, bytes.TrimPrefix(p[:n], []byte("\uFEFF")))
	}
	b.Write(p[:n])
	return n, err
}

func newJSONReader(r io.Reader, crOnly bool) *jsonReader {
	j := &jsonReader{source: &backlog{r: r}, newline: []byte("\n"), line: 1}
	if crOnly {
		j.newline = []byte("\r")
	}
	j.decoder = json.NewDecoder(j.source)
	j.decoder.UseNumber()
	return j
}

// next returns the next token, which is nil after an error.
func (j *jsonReader) next() json.Token {
	if j.err != nil {
		return nil
	}
	token, err := j.decoder.Token()
	taken := j.source.Next(int(j.decoder.InputOffset() - j.source.offset))
	j.source.offset += int64(len(taken))
	j.line += bytes.Count(taken, j.newline)
	switch {
	case err != nil:
		j.fail(err)
	case token == json.Delim('{'), token == json.Delim('['):
		if j.depth++; j.depth > maxDepth {
			j.err = errDepth
		}
	case token == json.Delim('}'), token == json.Delim(']'):
		j.depth--
	}
	return token
}

func (j *jsonReader) fail(err error) {
	var syntax *json.SyntaxError
	switch {
	case errors.As(err, &syntax):
		j.err = fmt.Errorf("the JSON is malformed at line %d, and the rest was skipped: %w", j.line, err)
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		j.err = errJSONTruncated
	default:
		j.err = err
	}
}

// members calls visit with each member of the object or array that start has
// just begun, and with the first token of its value. An array's have no key.
// Whatever visit leaves unread of a value is skipped. visit may be nil.
func (j *jsonReader) members(start json.Token, visit func(key string, value json.Token)) {
	if start != json.Delim('{') && start != json.Delim('[') {
		return
	}
	for depth := j.depth; j.err == nil; {
		token, key := j.next(), ""
		if j.depth < depth {
			return
		}
		if start == json.Delim('{') {
			key, _ = token.(string)
			if token = j.next(); j.sawKey != nil {
				j.sawKey([]byte(key))
			}
		}
		if j.err == nil && visit != nil {
			visit(key, token)
		}
		if j.depth > depth {
			j.members(token, nil)
		}
	}
}

// more reports whether another document follows the one that has been read.
func (j *jsonReader) more() bool {
	if j.err != nil {
		return false
	}
	if j.decoder.More() {
		return true
	}
	if _, err := j.decoder.Token(); !errors.Is(err, io.EOF) {
		j.fail(err)
	}
	return false
}

// text adds a string, or an array of them, to a text.
func (j *jsonReader) text(value json.Token, to *text) {
	if s, ok := value.(string); ok {
		var part text
		part.writeString(s, j.line)
		part.appendTo(to)
	} else if value == json.Delim('[') {
		j.members(value, func(_ string, item json.Token) { j.text(item, to) })
	}
}

// jsonName returns a string as one clean line, or "" for any other value.
func jsonName(value json.Token) string {
	s, _ := value.(string)
	return cleanName(strings.Clone(s[:min(len(s), maxNameBytes)]))
}

// jsonNumber returns a count or a line number, or else 0.
func jsonNumber(value json.Token) int {
	n, _ := strconv.ParseFloat(fmt.Sprint(value), 64) // it may be in quotes, or end in .0
	if n > 0 {
		return int(min(n, 1<<24-1))
	}
	return 0
}
