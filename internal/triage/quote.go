package triage

import (
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/run"
)

// Limits on quoted text, in bytes.
const (
	maxQuote  = 1000 // a line in a verdict
	quoteHead = 200  // the start of a longer line, kept beside the match
	quoteLead = 150  // what is kept just before the match
	maxName   = 500  // a test's name, or a capture in a title
	// maxHeld is how much of a line is held until it is quoted. It is well
	// above maxQuote, so that a secret at the edge of a quote is masked whole.
	maxHeld = 16 << 10
)

const ellipsis = "…"

// narrow cuts a very long line down to its start and the part around a match.
func narrow(text []byte, e expression) []byte {
	if len(text) <= maxHeld {
		return text
	}
	const quarter = maxHeld / 4
	at := e().FindIndex(text)
	if at == nil || at[0] < 2*quarter {
		return text[:maxHeld]
	}
	return slices.Concat(text[:quarter], []byte(ellipsis), text[at[0]-quarter:min(len(text), at[0]+2*quarter)])
}

func (j *Judge) mask(text string) string {
	if j.masker == nil {
		return text
	}
	return j.masker.Mask(text)
}

// quoteName masks and clips a short text.
func (j *Judge) quoteName(text string) string { return clip(j.mask(head(text, maxHeld)), maxName) }

// quoteLine masks a line and then clips it, keeping what e matches in view.
// The expression may be nil.
func (j *Judge) quoteLine(text string, e expression) string {
	if e == nil {
		return clip(j.mask(head(text, maxHeld)), maxQuote)
	}
	text = j.mask(string(narrow([]byte(text), e)))
	if len(text) <= maxQuote {
		return strings.ToValidUTF8(text, "")
	}
	at := e().FindStringIndex(text)
	if at == nil || at[1] <= maxQuote || at[0] <= quoteHead+quoteLead {
		return clip(text, maxQuote)
	}
	return clip(text, quoteHead) + clip(text[at[0]-quoteLead:], maxQuote-quoteHead)
}

func head(text string, n int) string { return text[:min(len(text), n)] }

// clip cuts text to a size, and drops any part of a character that a cut left.
func clip(text string, n int) string {
	if len(text) > n {
		text = text[:n-len(ellipsis)] + ellipsis
	}
	return strings.ToValidUTF8(text, "")
}

// quote turns a place into a line fit to show.
func (a *analysis) quote(p place) run.Line {
	var e expression
	if p.leaf != nil {
		e = p.leaf.expression
	}
	line := run.Line{File: a.quoteName(p.file), Number: p.number, Text: a.quoteLine(p.text, e)}
	if a.run.Link != nil && p.number > 0 && (p.leaf == nil || p.leaf.archive == "") {
		line.URL = a.run.Link(p.file, p.number)
	}
	return line
}
