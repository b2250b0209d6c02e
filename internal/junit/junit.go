// Package junit reads test reports as their runners write them, in bounded
// memory: JUnit, TRX, NUnit, xUnit.net, TestNG and CTRF.
package junit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/citriage/ci-triage/internal/scan"
)

// padding is what may come before a report's first sign.
const padding = "\uFEFF\x00" + spaces

var (
	errEmpty     = errors.New("the report is empty")
	errNoMarkup  = errors.New("the report holds no XML element, and is not JSON")
	errTruncated = errors.New("the XML ends early, so some results may be missing")
	// errNoReport becomes Summary.NoReport.
	errNoReport = errors.New("the file holds no test results")
)

// endedEarly words an error that was met within a document.
func endedEarly(err error) error {
	if errors.Is(err, io.EOF) {
		return errTruncated
	}
	return err
}

// A Case is one failed attempt at a test.
type Case struct {
	// Class and Name identify the test; Suite stands in where JUnit gives no
	// class. Any may be empty.
	Suite, Class, Name string
	// ID is the same for all attempts at one test in one file. Only at the end
	// of the file is it known whether one of them passed: see Summary.Flaked.
	ID ID
	// File and SourceLine are the test's place in the source, as far as the
	// report gives it. File is as the runner wrote it, and may be absolute.
	File       string
	SourceLine int
	// Informing marks a failure that its suite does not let fail the job.
	Informing bool
	// Line is the line of the file where Output starts, or else the case does.
	Line int
	// Output is the failure's message and text, then what the test printed. It
	// has not been cleaned. Every line of it ends in \n.
	Output string
	// FailureLines is how many of Output's lines are the failure's own.
	FailureLines int
	// Cut says that the middle of a long Output was dropped, or that the file
	// ends within the case.
	Cut bool

	lines []int // the file's line for each line of Output
}

// FileLine returns the line of the file that holds line n of Output, from 1.
// Many runners escape line ends, so that several share one.
func (c *Case) FileLine(n int) int {
	if n < 1 || n > len(c.lines) {
		return c.Line
	}
	return c.lines[n-1]
}

// Read finds out what a file is, and calls visit with each failed attempt that
// it lists, in file order. Unless r is a *scan.Input, it is first given to scan.Open.
//
// The error is ctx's or visit's. Trouble with the input is not an error: what
// could be read is visited and counted, and Summary.Cut says what went wrong.
func Read(ctx context.Context, r io.Reader, visit func(*Case) error) (*Summary, error) {
	return ReadAll(ctx, r, visit, nil)
}

// ReadAll is Read, and also calls pass with each attempt that passed. Such a case
// has no output, and is valid only during the call.
func ReadAll(ctx context.Context, r io.Reader, visit func(*Case) error, pass func(*Case)) (*Summary, error) {
	in := scan.Open(r, nil)
	content := scan.Cancelable(ctx, decode(in))
	crOnly := !bytes.Contains(in.Head(), []byte("\n")) && bytes.Contains(in.Head(), []byte("\r"))
	out := &results{summary: newSummary(), visit: visit, pass: pass}
	var err error
	if isJSON(in.Head()) {
		err = readJSON(newJSONReader(content, crOnly), out)
	} else {
		lex := newLexer(content)
		lex.crOnly = crOnly
		err = readXML(lex, in.Head(), out)
	}
	if err := errors.Join(out.stopped, ctx.Err()); err != nil {
		return nil, err
	}
	switch {
	case errors.Is(err, errNoReport):
		out.summary.NoReport, err = out.summary.Total+out.summary.Unlisted == 0 && out.doubt == nil, nil
	case errors.Is(err, errNoMarkup) && len(bytes.Trim(in.Head(), padding)) == 0:
		err = errEmpty
	}
	out.summary.Cut = cmp.Or(err, out.doubt)
	return out.summary, nil
}

// decode applies the encoding that the XML declaration names. UTF-16 has been
// recognised by its bytes already, and is often declared where it is not used.
func decode(in *scan.Input) io.Reader {
	declaration, _, _ := strings.Cut(string(in.Head()), "?>")
	_, label, _ := strings.Cut(declaration, "encoding")
	words := strings.FieldsFunc(label, func(r rune) bool { return strings.ContainsRune(`="'`+spaces, r) })
	if !strings.HasPrefix(strings.TrimLeft(declaration, spaces), "<?xml") || len(words) == 0 || in.Transcoded() {
		return in
	}
	// Files that claim to be ASCII, yet are not, turn out to be UTF-8.
	name := strings.ToLower(words[0])
	encoding, err := htmlindex.Get(name)
	if err != nil || strings.Contains(name, "ascii") || strings.HasPrefix(name, "u") { // UTF, UCS, Unicode
		return in
	}
	return encoding.NewDecoder().Reader(in)
}
