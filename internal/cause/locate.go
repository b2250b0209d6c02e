package cause

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/citriage/ci-triage/internal/scan"
)

// A Line is a line of a failure's output.
type Line struct {
	Index, Number int // as in scan.Line
	Text          string
	Kinds         Kinds
	Part          Part
}

// NewLines joins some lines to their kinds.
func NewLines(lines []scan.Line, kinds []Kinds, part Part) []Line {
	joined := make([]Line, len(lines))
	for i, l := range lines {
		joined[i] = Line{Index: l.Index, Number: l.Number, Text: l.Text, Kinds: kinds[i], Part: part}
	}
	return joined
}

// A Part says whose output a line is.
type Part int

// The parts.
const (
	OfStep      Part = iota // the failed step's
	OfTest                  // the failed test's own, within that step
	OfOtherStep             // another failed step's: fit to quote, but not the cause
)

// A line's weight is its strength, plus or minus what its surroundings say.
// The unit is the gap between one strength and the next.
const (
	weightReason    = 4.75 // more than a diagnosis that is restated
	weightDiagnosis = 4.0
	weightTelling   = 3.5 // an error that has the values, or says what is wrong
	weightError     = 3.0
	weightValues    = 2.5 // what a failed test expected or got
	weightCancel    = 2.0
	weightHint      = 1.75
	weightWarning   = 1.25
	weightPlain     = 1.0
	weightEcho      = 0.5
	// sharePassing puts what a passing run printed too below an echo, in the same order.
	sharePassing = 0.1

	bonusInTest    = 3.0  // what a failed test printed outranks all around it
	bonusRestated  = 0.5  // tools repeat the error that stopped them
	penaltyOutlive = 1.5  // the step retried it, recovered from it, or had already failed
	penaltyRoutine = 0.75 // the same words come all through the output
	// penaltyDistance is the cost of each tenfold distance from the step's end.
	penaltyDistance = 0.6
)

const (
	// routineCount is how often a line's words come before they are routine.
	routineCount = 6
	// reportGap is the most lines between two errors of one report.
	reportGap = 12
	// headingGap is how far below its heading a message is sought.
	headingGap = 8
	// cleanupGap is how soon after an error the tidying up for it begins.
	cleanupGap = 5
)

// strength says how much a line tells by itself.
func strength(k Kinds) float64 {
	switch {
	case k.Has(Blank):
		return 0
	case k.Has(Passing):
		return strength(k&^Passing) * sharePassing
	case k.Has(Warning):
		return weightWarning
	case k.Has(Cancel):
		return weightCancel
	case k.Has(Reason) && !k.Has(Trace):
		return weightReason
	case k.Has(Echo | Command | Trace | Harmless):
		return weightEcho
	case k.Has(Crash | Diagnosis):
		return weightDiagnosis
	case k.Has(Error) && k.Has(Assertion):
		return weightTelling
	case k.Has(Error | Timeout | Local):
		return weightError
	case k.Has(Hint):
		return weightHint
	}
	return weightPlain
}

// weigh returns how likely each line is to be the cause of its step's failure.
func weigh(lines []Line) []float64 {
	own := ownLines(lines)
	return append(weighStep(own), weighStep(lines[len(own):])...)
}

// ownLines returns the lines of the failure itself. Those of other steps follow them.
func ownLines(lines []Line) []Line {
	if i := slices.IndexFunc(lines, func(l Line) bool { return l.Part == OfOtherStep }); i >= 0 {
		return lines[:i]
	}
	return lines
}

func kindsOf(lines []Line) []Kinds {
	kinds := make([]Kinds, len(lines))
	for i, l := range lines {
		kinds[i] = l.Kinds
	}
	return kinds
}

func weighStep(lines []Line) []float64 {
	shapes := make([]string, len(lines))
	count := map[string]int{}
	for i, l := range lines {
		if strength(l.Kinds) > weightWarning {
			shapes[i] = shape(l.Text)
			count[shapes[i]]++
		}
	}
	kinds := kindsOf(lines)
	end := CleanupStart(kinds)
	weights := make([]float64, len(lines))
	distance, recovered := 0, false
	for i := len(lines) - 1; i >= 0; i-- {
		l := lines[i]
		w := strength(l.Kinds)
		if w == 0 {
			weights[i] = math.Inf(-1)
			continue
		}
		switch n := count[shapes[i]]; {
		case n >= routineCount && w < weightDiagnosis:
			w -= penaltyRoutine
		case n > 1 && n < routineCount && w >= weightError:
			w += bonusRestated
		}
		if l.Part == OfTest && l.Kinds.Has(Assertion) && w > weightEcho {
			w = max(w, weightValues)
		}
		if l.Part == OfTest {
			w += bonusInTest
		} else if i >= end || l.Kinds.Has(Retried) || recovered && w < weightDiagnosis {
			w -= penaltyOutlive
		}
		if l.Part != OfTest {
			w -= penaltyDistance * math.Log10(1+float64(distance)/reportGap)
		}
		weights[i] = w
		recovered = recovered || i < end && l.Kinds.Has(Recovery)
		if i < end && !l.Kinds.Has(Trace|Echo) {
			distance++
		}
	}
	return weights
}

// shape returns a line's letters, so that lines that differ only in numbers and
// punctuation are alike.
func shape(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, text[:min(len(text), maxClueBytes)])
}

// Locate returns the position of the line to read first, or -1 if all are blank.
// It takes the weightiest line, then goes back to the first error of that
// line's report, since later ones tend to follow from it.
func Locate(lines []Line) int {
	best := heaviest(weighStep(ownLines(lines)))
	if best < 0 {
		return -1
	}
	first := firstOfReport(lines, best)
	if mayBeProgress(lines[first]) {
		return pastProgress(lines, first)
	}
	return pastHeading(lines, first)
}

func mayBeProgress(l Line) bool {
	return l.Part == OfTest && l.Kinds.Has(Logged) && !l.Kinds.Has(Diagnosis|Assertion|Hint|Exception)
}

// pastProgress moves on through what a test logged, to the first line that sounds
// like a failure, or else the last: a test that fails tends to stop there.
func pastProgress(lines []Line, at int) int {
	for i := at + 1; i < len(lines) && mayBeProgress(lines[at]); i++ {
		if l := lines[i]; l.Part == OfTest && l.Kinds.Has(Logged) && l.Kinds.IsError() && !l.Kinds.Has(Passing) {
			at = i
		}
	}
	return at
}

// pastHeading moves from a line that only announces an error to its message: the
// first line below with the values or a place, or else the first that says anything.
func pastHeading(lines []Line, at int) int {
	if !lines[at].Kinds.Has(Heading) {
		return pastColon(lines, at)
	}
	message := at
	for i := at + 1; i < min(len(lines), at+headingGap) && lines[i].Part == lines[at].Part; i++ {
		switch k := lines[i].Kinds; {
		case k.Has(Blank | Heading | Passing):
		case k.Has(Local) && message == at:
			return i
		case k.Has(Trace | Echo | Command | Harmless):
			return message
		case k.Has(Assertion) || k.IsError():
			return i
		case message == at:
			message = i
		}
	}
	return message
}

// pastColon moves from an error that ends in a colon to the trouble outside the code that is given as its reason.
func pastColon(lines []Line, at int) int {
	l := lines[at]
	if at+1 < len(lines) && l.Kinds.IsError() && !l.Kinds.Has(Diagnosis|External) && strings.HasSuffix(strings.TrimSpace(l.Text), ":") &&
		lines[at+1].Kinds.Has(External) && !lines[at+1].Kinds.Has(Trace|Echo|Harmless|Passing) {
		return at + 1
	}
	return at
}

// ReportAround returns the positions at which the report of an error begins and
// ends: as far as no command, and no long run of ordinary lines, comes between.
func ReportAround(kinds []Kinds, at int) (from, to int) {
	edge := func(step int) int {
		i, gap := at, 0
		for next := i + step; next >= 0 && next < len(kinds) && gap < reportGap && !kinds[next].Has(Command); next += step {
			if i = next; !kinds[i].Has(Blank | Trace) {
				gap++
			}
		}
		return i
	}
	return edge(-1), edge(+1) + 1
}

// heaviest returns the position of the first greatest weight, or -1.
func heaviest(weights []float64) int {
	best, most := -1, math.Inf(-1)
	for i, w := range weights {
		if w > most {
			best, most = i, w
		}
	}
	return best
}

// firstOfReport goes back over errors, or a linter's warnings, that are as strong and close together.
func firstOfReport(lines []Line, at int) int {
	want := strength(lines[at].Kinds)
	finding := func(k Kinds) bool { return k.Has(Warning) && !k.Has(Minor|Passing) } // a logger's warnings are unrelated
	if want < weightError && !finding(lines[at].Kinds) {
		return at
	}
	for i, gap := at-1, 0; i >= 0 && gap <= reportGap; i-- {
		l := lines[i]
		switch {
		case l.Part != lines[at].Part, l.Kinds.Has(Recovery | Retry):
			return at
		case strength(l.Kinds) >= want && (want >= weightError || finding(l.Kinds)):
			at, gap = i, 0
		case !l.Kinds.Has(Blank | Trace):
			gap++
		}
	}
	return at
}
