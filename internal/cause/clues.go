// Package cause reads a failure's output as a person would. It says what kind
// of line each is, and picks the line to read first and the excerpt to quote.
package cause

import (
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/citriage/ci-triage/internal/baseline"
	"github.com/citriage/ci-triage/internal/pattern"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/rules"
)

// maxClueBytes is how much of a line decides its kind. The rest of a long line
// is payload, in which any word may occur.
const maxClueBytes = 500

// Kinds is the set of things that a line is.
type Kinds uint64

// The kinds of line, as rules.ClueKind describes them.
const (
	Crash Kinds = 1 << iota
	Diagnosis
	Error
	Hint
	Echo
	Harmless
	Assertion
	Retry
	Recovery
	Command
	Trace
	Cleanup
	Local
	Sequel
	Transfer
	Unavailable
	Exception
	Exit
	Count
	Timeout
	Cancel
	External
	Heading
	Warning
	Tagged
	Vague
	Reason
	Logged
	Progress
	Frame
	Refusal
	Exhausted
	Minor
	Retried // a line just after it says that it will be tried again
	Passing // a passing run of the job printed it too
	Blank   // it has no letter or digit
)

var kindOfClue = map[rules.ClueKind]Kinds{
	rules.ClueCrash: Crash, rules.ClueDiagnosis: Diagnosis, rules.ClueError: Error, rules.ClueHint: Hint,
	rules.ClueEcho: Echo, rules.ClueHarmless: Harmless, rules.ClueAssertion: Assertion, rules.ClueRetry: Retry,
	rules.ClueRecovery: Recovery, rules.ClueCommand: Command, rules.ClueTrace: Trace, rules.ClueCleanup: Cleanup,
	rules.ClueLocal: Local, rules.ClueSequel: Sequel, rules.ClueTransfer: Transfer,
	rules.ClueUnavailable: Unavailable | Diagnosis | Transfer, rules.ClueException: Exception | Error,
	rules.ClueExit: Exit | Echo, rules.ClueCount: Count | Echo, rules.ClueTimeout: Timeout, rules.ClueTagged: Tagged,
	rules.ClueCancel: Cancel, rules.ClueExternal: External, rules.ClueHeading: Heading, rules.ClueWarning: Warning | Harmless,
	rules.ClueVague: Vague, rules.ClueReason: Reason | Diagnosis, rules.ClueLogged: Logged | Error,
	rules.ClueProgress: Progress, rules.ClueFrame: Frame | Trace, rules.ClueRefusal: Refusal,
	rules.ClueExhausted: Exhausted | Sequel, rules.ClueMinor: Minor,
}

// Has reports whether a line is of any of some kinds.
func (k Kinds) Has(some Kinds) bool { return k&some != 0 }

// IsError reports whether a line says that something went wrong, and is more than an echo.
func (k Kinds) IsError() bool {
	return k.Has(Crash|Diagnosis|Error) && !k.Has(Echo|Trace|Harmless|Command)
}

// Clues tells the kinds of lines. It is safe for concurrent use.
type Clues struct {
	matcher *scan.Matcher
	kinds   []Kinds // by pattern

	counts, exhausted pattern.List // the patterns that capture numbers

	baseline *baseline.Baseline // may be nil
}

// CompileClues prepares a layout's clues.
func CompileClues(clues []rules.Clue) (*Clues, error) {
	c := new(Clues)
	var patterns []string
	for _, clue := range clues {
		for _, p := range clue.Lines {
			patterns = append(patterns, string(p))
			c.kinds = append(c.kinds, kindOfClue[clue.Kind])
		}
		switch clue.Kind {
		case rules.ClueCount:
			c.counts = append(c.counts, pattern.NewList(clue.Lines...)...)
		case rules.ClueExhausted:
			c.exhausted = append(c.exhausted, pattern.NewList(clue.Lines...)...)
		}
	}
	var err error
	if c.matcher, err = scan.Compile(patterns); err != nil {
		return nil, fmt.Errorf("compiling the layout's clues: %w", err)
	}
	return c, nil
}

// Classify returns the kinds of each line. The only error is the context's.
func (c *Clues) Classify(ctx context.Context, lines []scan.Line) ([]Kinds, error) {
	kinds, texts := make([]Kinds, len(lines)), make([]string, len(lines))
	var records []int // the lines that are a JSON record's message, which takes its level from it
	for i, l := range lines {
		if !strings.ContainsFunc(l.Text, isWordPart) {
			kinds[i] = Blank
		} else if c.baseline.Printed(l.Text) {
			kinds[i] = Passing
		}
		texts[i] = l.Text[:min(len(l.Text), maxClueBytes)]
		if len(l.Hidden) == 1 && strings.HasSuffix(l.Hidden[0], "}") {
			texts, records = append(texts, l.Hidden[0][:min(len(l.Hidden[0]), maxClueBytes)]), append(records, i)
		}
	}
	_, err := c.matcher.ScanTexts(ctx, texts, func(b *scan.Block) error {
		for _, h := range b.Hits {
			switch at := h.Number - 1; {
			case at < len(kinds):
				kinds[at] |= c.kinds[h.Pattern]
			case at < len(texts):
				kinds[records[at-len(kinds)]] |= c.kinds[h.Pattern] & Minor
			}
		}
		return nil
	})
	for i, k := range kinds {
		if k.Has(Progress) && !k.Has(Error) {
			kinds[i] |= Harmless
		}
		if k.Has(Count) && !c.countsByItself(lines[i].Text) {
			kinds[i] &^= Count
		}
		if k.Has(Frame) {
			markSource(lines[i:], kinds[i:])
		}
	}
	c.markRetried(lines, kinds)
	return kinds, err
}

// countsByItself reports whether a count is one without the name of its stream, which may be "tests".
func (c *Clues) countsByItself(line string) bool {
	stream, body := scan.SplitPrefix(line)
	return stream == "" || c.counts.Match(body)
}

// markSource makes a trace of the source that the first line, a frame, quotes.
func markSource(lines []scan.Line, kinds []Kinds) {
	stream, frame := scan.SplitPrefix(lines[0].Text)
	for i := 1; i < len(lines) && !kinds[i].Has(Frame); i++ {
		if other, text := scan.SplitPrefix(lines[i].Text); other != stream || Indent(text) <= Indent(frame) {
			return
		}
		kinds[i] |= Trace
	}
}

// Indent counts the spaces and tabs at the start of a text.
func Indent(text string) int { return len(text) - len(strings.TrimLeft(text, " \t")) }

// Count returns how many failures a line of the kind Count speaks of: at least one.
func (c *Clues) Count(line string) int {
	count := 1
	for _, re := range c.counts {
		count = max(count, re.Sum("failed", line))
	}
	return count
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// CleanupStart returns the position at which the tidying up after a failure
// begins, or len(kinds). Scripts also tidy up before they work, so a sign of it
// counts only soon after an error, and if no success follows.
func CleanupStart(kinds []Kinds) int {
	start, sinceError := len(kinds), cleanupGap+1
	for i, k := range kinds {
		switch {
		case k.Has(Recovery):
			start, sinceError = len(kinds), cleanupGap+1
		case k.Has(Cleanup) && sinceError <= cleanupGap:
			start = min(start, i)
		case k.Has(Crash|Diagnosis|Error|Echo) && !k.Has(Harmless|Command|Retry):
			sinceError = 0
		case !k.Has(Blank | Trace):
			sinceError++
		}
	}
	return start
}

// OneProgram reports whether lines of two streams could come from one program.
func OneProgram(stream, other string) bool {
	return scan.WithinStream(stream, other) || scan.WithinStream(other, stream)
}
