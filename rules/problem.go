package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/citriage/ci-triage/internal/strictyaml"
)

// snippetWidth is the most characters of a source line that a Problem shows.
const snippetWidth = 160

// A Problem is a fault in a rule file, or a warning of a likely one. Message
// and Snippet repeat the file's text, with unprintable characters replaced.
type Problem struct {
	Position Position
	Warning  bool   // the file loads all the same
	Note     bool   // a warning so mild that even a strict check passes
	Message  string // one line: the cause, then the remedy
	Snippet  string // the numbered source line, and a line with a caret under the column
}

// String returns the problem as a compiler would print it, without the snippet.
func (p Problem) String() string {
	if p.Note {
		return fmt.Sprintf("%v: note: %s", p.Position, p.Message)
	}
	if p.Warning {
		return fmt.Sprintf("%v: warning: %s", p.Position, p.Message)
	}
	return fmt.Sprintf("%v: %s", p.Position, p.Message)
}

// Problems is the error that Load returns. It is ordered by file and position.
type Problems []Problem

// Error returns each problem with its snippet.
func (ps Problems) Error() string {
	texts := make([]string, len(ps))
	for i, p := range ps {
		texts[i] = strings.TrimSuffix(p.String()+"\n"+p.Snippet, "\n")
	}
	return strings.Join(texts, "\n")
}

// In returns problems of one file as Check gives them: in order, printable, and
// with their snippets.
func (ps Problems) In(file Source) Problems { return slices.Clone(ps).finish(file.Text) }

// finish orders one file's problems and gives them their snippets.
func (ps Problems) finish(raw []byte) Problems {
	if len(ps) == 0 {
		return nil
	}
	slices.SortStableFunc(ps, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Position.Line, b.Position.Line), cmp.Compare(a.Position.Column, b.Position.Column))
	})
	ps = slices.Compact(ps) // an alias repeats its anchor's warnings
	for i := range ps {
		ps[i].Message = printable(ps[i].Message)
	}
	if len(raw) > strictyaml.MaxBytes {
		return ps
	}
	number, next := 0, 0
	for line := range strings.Lines(strictyaml.Text(raw)) {
		for number++; next < len(ps) && ps[next].Position.Line == number; next++ {
			ps[next].Snippet = snippet(strings.TrimSuffix(line, "\n"), ps[next].Position)
		}
	}
	return ps
}

func snippet(line string, at Position) string {
	caret := at.Column - 1
	if skip := caret - snippetWidth/2; caret >= snippetWidth {
		line, caret = "…"+line[runeOffset(line, skip):], caret-skip+1
	}
	if end := runeOffset(line, snippetWidth); end < len(line) {
		line = line[:end] + "…"
	}
	margin := fmt.Sprintf("%5d", at.Line)
	return fmt.Sprintf("%s | %s\n%*s | %*s^", margin, printable(line), len(margin), "", caret, "")
}

// runeOffset returns the length in bytes of the first n characters of s.
func runeOffset(s string, n int) int {
	for i := range s {
		if n--; n < 0 {
			return i
		}
	}
	return len(s)
}

// printable disarms what a terminal or the Actions runner would act on. It
// replaces one character by one, so that columns hold.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return '→'
		case !unicode.IsGraphic(r):
			return utf8.RuneError
		}
		return r
	}, strings.ReplaceAll(s, "##[", "##⟦"))
}
