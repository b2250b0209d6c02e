package prow

import (
	"regexp"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/run"
)

// A Status is what Prow has said of a run.
type Status struct {
	Result run.Result
	// Overridden marks a pass that no run earned: by /override or /skip, or
	// because the context was retired. Result is then run.Passed.
	Overridden bool
	Text       string // the description, without what Prow appends for its own use
	// NoLog says that the job's pod never ran, so no log is worth waiting for.
	NoLog bool
}

var (
	bookkeeping = regexp.MustCompile(`\[prow:skip-retest\]|Base(?:SHA|sha):\S*\s*$`)
	abortText   = regexp.MustCompile(`^(?:(?i:aborted)\b|(?:\S+ s|S)uccessfully aborted|Jenkins job aborted)`)

	overrideTexts = []string{"Overridden by", "Skipped", "Context retired"}
	noLogTexts    = []string{"Pod scheduling timeout", "Pod pending timeout", "Pod can not be created", "Terminal error", "Error starting Jenkins job"}
)

// ReadStatus interprets the state and description of a GitHub status, a Pub/Sub
// report or a ProwJob. A state that it does not know counts as pending.
func ReadStatus(state, description string) Status {
	text := strings.TrimSpace(bookkeeping.ReplaceAllString(description, ""))
	begins := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	s := Status{Result: run.Pending, Text: text}
	switch state = strings.ToLower(state); state {
	case "success":
		s.Result, s.Overridden = run.Passed, slices.ContainsFunc(overrideTexts, begins)
	case "failure", "error", "aborted":
		s.Result, s.NoLog = run.Failed, slices.ContainsFunc(noLogTexts, begins)
		// GitHub has no state for an abort, so there only the text tells. Prow
		// also aborts a job that hangs, which nobody asked for.
		if abortText.MatchString(text) || state == "aborted" && !begins("Pod running timeout") {
			s.Result = run.Aborted
		}
	}
	return s
}

// elision is what Prow puts for the middle of a description that is too long for GitHub.
const elision = " ... "

// SetStatus takes Prow's word on how the run ended over that of its files. Where
// the text has lost its middle, and prowjob.json has all of it, that is kept.
func (r *Run) SetStatus(said Status) {
	if r.Result = said.Result; !abridges(said.Text, r.Status) {
		r.Status = said.Text
	}
}

// abridges reports whether short is full without its middle. Prow cuts bytes, so
// it may have broken a character on either side.
func abridges(short, full string) bool {
	for i := range len(short) {
		if tail, ok := strings.CutPrefix(short[i:], elision); ok && len(full) > len(short) &&
			strings.HasPrefix(full, strings.TrimRight(short[:i], "\uFFFD")) && strings.HasSuffix(full, strings.TrimLeft(tail, "\uFFFD")) {
			return true
		}
	}
	return false
}
