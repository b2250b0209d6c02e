package strictyaml

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

const (
	secondDocument = `a second document starts here, and a file holds one; delete this "---" and join the two`
	unclosedQuote  = "this quote is never closed; close it"
)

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

func faultAt(m yaml.Mark, message string) fault {
	return fault{line: m.Line, column: m.Column, message: message}
}

// keyAndValue splits a line of a block mapping or list before its value.
var keyAndValue = regexp.MustCompile(`^( *(?:- +)*\w+: +| *(?:- +)+)(\S.*?)\s*$`)

var (
	aliasValue = regexp.MustCompile(`^\*[\w-]+(?:\s|$)`)
	bareGlob   = regexp.MustCompile(`([\[,] *)(\*[*./][^\s,\]']*)`)
	gluedKey   = regexp.MustCompile(`^[ -]*\w+:[^ /]`)
)

// diagnose turns the parser's error into a cause and a remedy. It goes by the
// error's stage and by what the file has at its two marks, since the parser's
// wording may change with any release.
func diagnose(text string, err error) fault {
	e, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return fault{message: "not valid YAML: " + err.Error()}
	}
	// The parser stopped at Mark, in something that opened at ContextMark.
	at, opened := lineAt(text, e.Mark.Line), lineAt(text, e.ContextMark.Line)
	met, opener := at.char(e.Mark.Column), opened.char(e.ContextMark.Column)
	scanning := e.Stage == yaml.ScannerStage
	switch tab := at.indentingTab(); {
	case e.Message == secondDocument, e.Message == errLongFlow.Error(), e.Message == errNesting.Error():
		return faultAt(e.Mark, e.Message)
	case scanning && opener == '"' && met != 0 && strings.Contains(at.text, `\`):
		f := faultAt(e.Mark, `in double quotes YAML takes a backslash as its own escape; put the value in single quotes, as in '\d+', or double each backslash`)
		if len(at.text) <= maxDiagnosedLine {
			f.mended = at.replace(loneBackslash.ReplaceAllStringFunc(at.text, doubleBackslash))
		}
		return f
	case tab > 0:
		return fault{line: at.number, column: tab, message: "a tab in the indentation, where YAML allows only spaces; replace it with spaces"}
	case strings.HasPrefix(at.text, "<<<<<<<"), strings.HasPrefix(opened.text, "<<<<<<<"):
		return faultAt(e.Mark, "the file has merge conflict markers; resolve the conflict")
	case strings.HasPrefix(at.text, "```"):
		return faultAt(e.Mark, "a Markdown code fence was pasted with the text; delete this line")
	}
	for _, l := range []line{opened, at} {
		if f, ok := needsQuotes(l); ok {
			return f
		}
	}

	// Without its space a key is plain text, which the parser trips over a line later.
	glued := opened
	if scanning && met == ':' && opened.number == 0 {
		glued = lineAt(text, at.number-1)
	}
	switch key := gluedKey.FindString(glued.text); {
	case key != "":
		return fault{line: glued.number, column: strings.IndexByte(key, ':') + 2, message: "a key needs a plain space after its colon; type one here"}
	case scanning && (opener == '"' || opener == '\'') && strings.Count(opened.text, string(opener))%2 == 1:
		return faultAt(e.ContextMark, unclosedQuote)
	case e.Stage == yaml.ComposerStage && met == '*':
		return faultAt(e.Mark, "this alias has no anchor above it; mark the value with &name first, or quote text that starts with *")
	case !scanning && (opener == '[' || opener == '{' || e.ContextMark == e.Mark): // the marks meet where an item is missing
		return faultAt(e.ContextMark, "not valid YAML: "+e.Message+"; close this bracket, and put single quotes around any text inside it that has , : [ ] { or }")
	case scanning && opened.number > 0 && opened.number < at.number:
		return faultAt(e.ContextMark, `not valid YAML: expected "key: value"; add the colon and a space, or indent the line if it continues a text`)
	}
	return faultAt(e.Mark, "not valid YAML: "+e.Message+"; check that this line is indented like its neighbours, and that each key ends in a colon and a space")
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
			f.message = unclosedQuote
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

// char returns the character in a column, or 0 if there is none.
func (l line) char(column int) rune {
	for _, c := range l.text {
		if column--; column == 0 {
			return c
		}
	}
	return 0
}

// indentingTab returns the column of the first tab in the indentation, or 0.
func (l line) indentingTab() int {
	indent := strings.TrimSuffix(l.text, strings.TrimLeft(l.text, " \t-"))
	return strings.IndexByte(indent, '\t') + 1
}

func (l line) replace(text string) string { return l.before + text + l.after }
