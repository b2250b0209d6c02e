// Package quote makes a run's text fit to show: secrets masked, then clipped.
package quote

import (
	"strings"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/pattern"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/secret"
)

// Limits on quoted text, in bytes.
const (
	maxLine  = 1000 // a line in a verdict
	lineHead = 200  // the start of a longer line, kept beside the match
	lineLead = 150  // what is kept just before the match
	maxName  = 500  // a test's name, or a capture in a title
)

// A Masker hides secrets in text.
type Masker interface {
	Mask(text string) string
}

// A Quoter quotes the text of one run. Any field may be nil.
type Quoter struct {
	Masker Masker
	Link   func(file string, line int) string // as in run.Run
	// Multiline holds the run's secrets that a line does not give away by itself.
	Multiline *secret.Multiline
}

// Name masks and clips a short text.
func (q Quoter) Name(name string) string { return shorten(q.mask(head(name)), maxName) }

// Text masks a line and then clips it, keeping in view what a pattern matches.
// The pattern may be nil.
func (q Quoter) Text(line string, matched pattern.Regexp) string {
	if matched == nil {
		return shorten(q.mask(head(line)), maxLine)
	}
	line = q.maskAround(line, matched)
	if len(line) <= maxLine {
		return strings.ToValidUTF8(line, "")
	}
	at := matched().FindStringIndex(line)
	if at == nil || at[1] <= maxLine || at[0] <= lineHead+lineLead {
		return shorten(line, maxLine)
	}
	return shorten(line, lineHead) + shorten(line[at[0]-lineLead:], maxLine-lineHead)
}

// Capture returns what a pattern's group matches in a line. It is taken from
// the masked line, since part of a secret cannot be told from any other word.
func (q Quoter) Capture(line string, matched pattern.Regexp, group string) string {
	return shorten(matched.Capture(group, q.maskAround(line, matched)), maxName)
}

// Line quotes a place, with a link to it if there is a page for it.
func (q Quoter) Line(at Place) run.Line {
	line := run.Line{File: q.Name(at.File), Number: at.Number, Text: q.Text(at.Label+at.Text, at.Matched)}
	if q.Link != nil && at.File != "" && at.Number > 0 && !at.InArchive {
		line.URL = q.Link(at.File, at.Number)
	}
	return line
}

// A Place is a line of a run that may be quoted. Its text is not yet masked.
type Place struct {
	File          string
	Index, Number int // as in scan.Line; 0 for a text that is in no file
	Text          string
	Label         string         // shown before a text that is only part of a line
	Matched       pattern.Regexp // what hit the line; may be nil
	InArchive     bool
}

func (q Quoter) maskAround(line string, matched pattern.Regexp) string {
	return q.mask(string(matched.Narrow([]byte(line))))
}

func (q Quoter) mask(line string) string {
	if q.Masker == nil {
		return line
	}
	return q.Masker.Mask(q.Multiline.Mask(line))
}

func head(line string) string { return line[:min(len(line), pattern.MaxHeld)] }

// shorten cuts text to a size, and drops any part of a character that an earlier cut left.
func shorten(text string, size int) string {
	if len(text) > size {
		text = clip.Ellipsis(text, size-len("…"))
	}
	return strings.ToValidUTF8(text, "")
}
