package scan

import (
	"bytes"
	"slices"

	"github.com/tidwall/gjson"
)

const (
	// maxRecordDepth allows for a program's JSON log inside a container's.
	maxRecordDepth = 2
	// maxFieldBrackets bounds the nesting of a record, and so the parser's stack.
	maxFieldBrackets = 1000
)

func isObject(text []byte) bool {
	return len(text) > 2 && text[0] == '{' && text[len(text)-1] == '}'
}

// A record is a line of a JSON log: Docker's, go test's, or that of a logging
// library such as logrus, zap or slog.
type record struct {
	message    string
	hasMessage bool
	cause      string // its error field
	event      bool   // from go test
	envelope   bool   // it has a time, a level or the like
	telling    bool   // it has other fields, or a level, that a pattern may look for
}

var messageKeys = [][]byte{[]byte(`"msg"`), []byte(`"log"`), []byte(`"Action"`), []byte(`"message"`), []byte(`"MESSAGE"`)}

// unwrap replaces the open segment, if its body is a log record, by its message.
func (p *page) unwrap(start, depth int) bool {
	text := body(p.text[start:])
	if !isObject(text) || !slices.ContainsFunc(messageKeys, func(key []byte) bool { return bytes.Contains(text, key) }) ||
		bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxFieldBrackets {
		return false
	}
	r, ok := parseRecord(string(text))
	if !ok {
		return false
	}
	prefix, message := bytes.Clone(p.text[start:len(p.text)-len(text)]), []byte(r.message)
	if r.cause != "" {
		message = append(append(message, ": "...), r.cause...)
	}
	// Were the record of a long message matched too, each line would count twice.
	if r.telling && !r.event && !bytes.Contains(bytes.TrimRight(message, "\n"), []byte("\n")) {
		p.endSegment()
	} else {
		p.text = p.text[:start]
	}
	for first := r.hasMessage || p.hiding(); first || len(message) > 0; first = false {
		message, _ = p.cleanLine(message, prefix, depth+1)
	}
	return true
}

func parseRecord(text string) (r record, ok bool) {
	if !gjson.Valid(text) {
		return r, false
	}
	var action, pkg bool
	fields := 0
	gjson.Parse(text).ForEach(func(key, value gjson.Result) bool {
		fields++
		switch key.Str {
		case "log", "msg", "message", "MESSAGE", "Output":
			if r.hasMessage || value.Type != gjson.String {
				r.telling = true
				break
			}
			r.message, r.hasMessage = value.Str, true
		case "level", "severity":
			r.envelope = true
			r.telling = r.telling || !slices.Contains([]string{"info", "INFO", "debug", "DEBUG", "trace"}, value.Str)
		case "time", "Time", "ts", "timestamp", "@timestamp", "stream", "__REALTIME_TIMESTAMP":
			r.envelope = true
		case "error", "err":
			r.cause, r.telling = value.Str, true
		case "Action":
			action = true
		case "Package", "ImportPath", "Test":
			pkg = true
		default:
			r.telling = true
		}
		return true
	})
	// go test's events without output say again what its output does.
	r.event = action && (pkg || r.hasMessage)
	r.telling = r.telling || !r.envelope
	// Without an envelope, a message among other fields is some server's answer.
	return r, r.event || r.hasMessage && (r.envelope || fields == 1)
}
