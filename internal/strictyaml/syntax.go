package strictyaml

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

const secondDocument = `a second document starts here, and a file holds one; delete this "---" and join the two`

// maxDiagnosedLine is the length past which a line is not taken to be typed by hand.
const maxDiagnosedLine = 16 << 10

// A fault is a syntax error in the author's terms.
type fault struct {
	line, column int
	message      string
	// mended is the text as it was probably meant, with the same lines, in which
	// to look for more problems. It is empty if there is no telling.
	mended string
}

// keyAndValue splits a line of a block mapping or list before its value.
var keyAndValue = regexp.MustCompile(`^( *(?:- +)*\w+: +| *(?:- +)+)(\S.*?)\s*$`)

var (
	aliasValue = regexp.MustCompile(`^\*[\w-]+(?:\s|$)`)
	bareGlob   = regexp.MustCompile(`([\[,] *)(\*[*./][^\s,\]']*)`)
	gluedKey   = regexp.MustCompile(`^[ -]*\w+:[^ /]`)
)

// diagnose turns the parser's error into a cause and a remedy.
func diagnose(text string, err error) fault {
	var e *yaml.LoadError
	if !errors.As(err, &e) {
		return fault{message: "not valid YAML: " + err.Error()}
	}
	f := fault{line: e.Mark.Line, column: e.Mark.Column, message: e.Message}
	switch {
	case e.Message == secondDocument, e.Message == errLongFlow.Error():
		return f
	case strings.Contains(e.Message, errNesting.Error()):
		f.message = errNesting.Error()
		return f
	}

	at, opened := lineAt(text, e.Mark.Line), lineAt(text, e.ContextMark.Line)
	if strings.Contains(e.Message, "escape") || strings.Contains(e.Message, "decimal number") {
		f.message = `in double quotes YAML takes a backslash as its own escape; put the value in single quotes, as in '\d+', or double each backslash`
		if len(at.text) <= maxDiagnosedLine {
			f.mended = at.replace(loneBackslash.ReplaceAllStringFunc(at.text, doubleBackslash))
		}
		return f
	}
	for _, l := range []line{at, lineAt(text, e.Mark.Line+1)} {
		indent := l.text[:len(l.text)-len(strings.TrimLeft(l.text, " \t-"))]
		if tab := strings.IndexByte(indent, '\t'); tab >= 0 && (l.number == at.number || strings.Contains(e.Message, "tab")) {
			return fault{l.number, tab + 1, "a tab in the indentation, where YAML allows only spaces; replace it with spaces", ""}
		}
	}
	if strings.HasPrefix(at.text, "<<<<<<<") || strings.HasPrefix(opened.text, "<<<<<<<") {
		f.message = "the file has merge conflict markers; resolve the conflict"
		return f
	}
	if strings.HasPrefix(at.text, "```") {
		f.message = "a Markdown code fence was pasted with the text; delete this line"
		return f
	}
	for _, l := range []line{opened, at} {
		if quoted, ok := needsQuotes(l); ok {
			return quoted
		}
	}

	// Without its space a key is plain text, which the parser trips over a line later.
	glued := opened
	if strings.Contains(e.Message, "mapping values") {
		glued = lineAt(text, e.Mark.Line-1)
	}
	if key := gluedKey.FindString(glued.text); key != "" {
		return fault{glued.number, strings.IndexByte(key, ':') + 2, "a key needs a plain space after its colon; type one here", ""}
	}
	return restate(e)
}

// restate adds a remedy to the parser's own message.
func restate(e *yaml.LoadError) fault {
	f := fault{line: e.Mark.Line, column: e.Mark.Column}
	switch {
	case strings.Contains(e.ContextMsg, "quoted scalar"):
		f.line, f.column = e.ContextMark.Line, e.ContextMark.Column
		f.message = "this quote is never closed; close it"
	case strings.Contains(e.Message, "unknown anchor"):
		f.message = "this alias has no anchor above it; mark the value with &name first, or quote text that starts with *"
	case strings.Contains(e.ContextMsg, "flow") && e.ContextMark.Line > 0:
		f.line, f.column = e.ContextMark.Line, e.ContextMark.Column
		f.message = fmt.Sprintf("not valid YAML: %s; close this bracket, and put single quotes around any text inside it that has , : [ ] { or }", e.Message)
	case strings.Contains(e.ContextMsg, "simple key"):
		f.line, f.column = e.ContextMark.Line, e.ContextMark.Column
		f.message = `not valid YAML: expected "key: value"; add the colon and a space, or indent the line if it continues a text`
	default:
		f.message = fmt.Sprintf("not valid YAML: %s; check that this line is indented like its neighbours, and that each key ends in a colon and a space", e.Message)
	}
	return f
}

var loneBackslash = regexp.MustCompile(`\\.`)

func doubleBackslash(escape string) string {
	if escape == `\\` || escape == `\"` {
		return escape
	}
	return `\` + escape
}

// needsQuotes recognises a line that fails by itself because YAML takes part
// of its value for syntax.
func needsQuotes(l line) (fault, bool) {
	if len(l.text) > maxDiagnosedLine {
		return fault{}, false
	}
	parts := keyAndValue.FindStringSubmatch(l.text)
	if parts == nil {
		return fault{}, false
	}
	key, value := parts[1], parts[2]
	if _, err := parseDocument(strings.TrimSpace(l.text)); err == nil {
		return fault{}, false
	}
	f := fault{line: l.number, column: utf8.RuneCountInString(key) + 1}
	if at := bareGlob.FindStringIndex(value); at != nil && value[0] == '[' {
		f.column += utf8.RuneCountInString(value[:at[0]]) + 1
		f.message = "YAML takes * at the start of an item for an alias; put each glob in single quotes, as in ['**/*.log']"
		f.mended = l.replace(key + bareGlob.ReplaceAllString(value, "$1'$2'"))
		return f, true
	}
	first, last := value[0], value[len(value)-1]
	switch {
	case first == '\'' && last == '\'' && len(value) > 2:
		value = strings.ReplaceAll(value[1:len(value)-1], "''", "'")
		f.message = "a single quote inside single quotes ends the value; write it twice, as in 'can''t'"
	case first == '"' && last == '"' && len(value) > 2:
		value = value[1 : len(value)-1]
		f.message = "a double quote inside double quotes ends the value; put the value in single quotes"
	case first == '\'' || first == '"':
		if strings.Count(value, string(first)) < 2 {
			f.message = "this quote is never closed; close it"
			return f, true
		}
		f.message = "the value goes on after its closing quote; put all of it in single quotes"
	case aliasValue.MatchString(value),
		first == '{' && !strings.HasPrefix(value, "{{"),
		first == '[' && (last == ']' && strings.Count(value, "[") == 1 || !strings.Contains(value, "]")):
		return fault{}, false // an alias or a collection was meant
	case strings.IndexByte("[]{}>|*&!%@`,-?", first) >= 0:
		f.message = fmt.Sprintf("YAML gives a meaning to %s at the start of a value; put the value in single quotes", Quote(value[:1]))
	case strings.Contains(value+" ", ": "):
		f.message = `YAML takes ": " in a value for another key; put the value in single quotes`
	default:
		return fault{}, false
	}
	f.mended = l.replace(key + "'" + strings.ReplaceAll(value, "'", "''") + "'")
	return f, true
}

// A line is one line of a file, with what surrounds it.
type line struct {
	number              int
	before, text, after string
}

// lineAt returns an empty line if the file has no such number.
func lineAt(file string, number int) line {
	start, n := 0, 0
	for text := range strings.Lines(file) {
		if n++; n == number {
			text = strings.TrimSuffix(text, "\n")
			return line{number, file[:start], text, file[start+len(text):]}
		}
		start += len(text)
	}
	return line{number: number}
}

func (l line) replace(text string) string { return l.before + text + l.after }
