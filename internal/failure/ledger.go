package failure

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/internal/verdict"
)

// Outlived is how many lines of work after an error show that it did not stop
// its step. Passing logs are full of such errors.
const Outlived = 50

// An Entry of a ledger is a line which shows that something went wrong. A rule
// excuses a step only if it accounts for every entry.
type Entry struct {
	quote.Place
	At   int // the position in Output.Lines, or -1 if it is not among them
	Kind EntryKind
	// Failures is how many failures an Exit or a Count shows, with the same
	// tool's earlier ones, beyond the tests that were found.
	Failures int
}

// An EntryKind says what may account for an entry.
type EntryKind int

// The kinds of entry, from the easiest to account for.
const (
	// Hint only sounds like an error. Any outage near it, in one command, accounts for it.
	Hint EntryKind = iota
	// Echo says only that the program of a named stream failed. An outage in that stream accounts for it.
	Echo
	// Error may be part of the report of an outage beside it.
	Error
	// Shape looks like a fault of the code, and is part of such a report only as its heading or sequel.
	Shape
	// Exit says that a command failed, which an outage before it accounts for.
	Exit
	// Count counts more failed tests than were found. Known flakes before it account for them.
	Count
	// Stopped says that the step was ended from outside, as at its time limit.
	Stopped
	// Fault is a failure in its own right: a diagnosis, a crash or a check's verdict.
	Fault
)

// fillLedgers lists what went wrong in a failure, apart from the tests that
// failed in it: they are failures themselves.
func (fi *Finder) fillLedgers(f *Failure) {
	for _, o := range f.Outputs {
		if o.Epilogue && f.Wrapper {
			continue // it says again what the tests did
		}
		o.live = o.liveErrors()
		o.Ledger = fi.entries(f, o)
		if o.earlier != nil {
			o.earlier.live = o.earlier.liveErrors()
			for _, entry := range fi.entries(f, o.earlier) {
				o.Ledger = append(o.Ledger, Entry{Place: entry.Place, At: -1, Kind: Fault})
			}
		}
		for _, m := range o.step.Miscounts {
			if at := place(o.File, m.At); m.Missing > f.testsBeyond(o) {
				o.Ledger = append(o.Ledger, Entry{at, o.Position(at), Count, m.Missing})
			}
		}
		slices.SortStableFunc(o.Ledger, func(x, y Entry) int { return cmp.Compare(x.At, y.At) })
	}
}

// addTimeLimit enters a time limit that only the status text tells of in the
// ledger of the step that it stopped: the last that does more than tidy up.
func (fi *Finder) addTimeLimit(ctx context.Context, steps []*Failure, status string) error {
	var lines []scan.Line
	for text := range strings.Lines(status) {
		lines = append(lines, scan.Line{Text: strings.TrimSpace(text)})
	}
	kinds, err := fi.clues.Classify(ctx, lines)
	at := slices.IndexFunc(kinds, func(k cause.Kinds) bool { return k.Has(cause.Timeout) })
	if err != nil || at < 0 {
		return err
	}
	for _, step := range slices.Backward(steps) {
		if len(step.Outputs) > 0 && (step.Wrapper || !step.Consequence) {
			if o := step.Outputs[0]; !slices.ContainsFunc(o.Ledger, func(e Entry) bool { return e.Kind == Stopped }) {
				o.Ledger = slices.Insert(o.Ledger, 0, Entry{Place: place("", lines[at]), At: -1, Kind: Stopped})
			}
			break
		}
	}
	return nil
}

// testsBeyond counts the failed tests of a step that only a report tells of.
func (f *Failure) testsBeyond(o *Output) (n int) {
	for _, t := range f.Tests {
		if t.Reported && !t.Consequence && t.At.File != o.File && len(t.Outputs) == 1 {
			n++
		}
	}
	return n
}

func (fi *Finder) entries(f *Failure, o *Output) (entries []Entry) {
	// Of a runner that has no layout, no line can be told from the step's own.
	allRunner := f.Wrapper && !f.IsTest() && !o.showsTests()
	said := newRepeats()
	command := 0 // the index of the last one that was echoed
	// The command that ran the tests has its own loggers, which tell of them again.
	amongTests := f.testsBetween(o.File, 0, o.nextCommand(-1)) > 0
	for i, k := range o.Kinds {
		line := o.Lines[i]
		add := func(kind EntryKind) { entries = append(entries, Entry{Place: o.Place(i), At: i, Kind: kind}) }
		addBeyondTests := func(kind EntryKind, failures, since int) {
			if failures -= f.testsBetween(o.File, since, line.Index); failures > 0 {
				entries = append(entries, Entry{o.Place(i), i, kind, failures})
			}
		}
		switch {
		case k.Has(cause.Command):
			if o.Owners[i] == OfStep {
				command = line.Index
				amongTests = f.testsBetween(o.File, command, o.nextCommand(i)) > 0
			}
		case k.Has(cause.Timeout | cause.Cancel): // even in a test's output, which nothing ends when a step hangs
			add(Stopped)
		case o.Owners[i] == OfTest, k.Has(cause.Harmless):
		case k.Has(cause.Crash):
			add(Fault)
		case o.Owners[i] == OfRunner:
		case f.IsTest():
			if line.Index != f.At.Index && !f.NamedBy(line.Text) && (k.IsError() || k.Has(cause.Assertion)) {
				add(Fault)
			}
		case k.Has(cause.Count):
			addBeyondTests(Count, said.count(line, fi.clues.Count(line.Text)), command)
		case k.Has(cause.Local):
			add(Fault)
		case k.Has(cause.Exit):
			if !k.Has(cause.Retried) {
				addBeyondTests(Exit, said.exit(line), 0)
			}
		case allRunner:
		case k.IsError() && k.Has(cause.Diagnosis) && !k.Has(cause.Unavailable):
			add(Fault)
		case !o.live[i], k.Has(cause.Trace):
		case k.Has(cause.Echo):
			if o.Streams[i] != "" && !f.Wrapper {
				add(Echo)
			}
		case f.Kind == verdict.FailedSuite && (k.IsError() || k.Has(cause.Hint)) && !k.Has(cause.Transfer):
			add(Fault) // it died without a report, so this may be all that it said
		case k.IsError() && (!k.Has(cause.Tagged) || !amongTests):
			add(Error)
		case k.Has(cause.Hint) && !k.Has(cause.Tagged|cause.Transfer) && !f.Wrapper:
			add(Hint)
		}
	}
	return entries
}

// MayHaveEnded reports whether the line at a position is one with which a step may
// have failed, whatever its words: it is the step's own, not routine, and not got over.
func (o *Output) MayHaveEnded(at int) bool {
	k := o.Kinds[at]
	routine := k.Has(cause.Harmless|cause.Command|cause.Trace) || k.Has(cause.Tagged) && !k.Has(cause.Error|cause.Diagnosis)
	return o.live != nil && o.live[at] && o.Owners[at] == OfStep && !routine
}

// testsBetween counts the failed tests that a file may have told of between two
// indexes. One that only another file tells of may have failed at any time.
func (f *Failure) testsBetween(file string, from, to int) (n int) {
	for _, t := range f.Tests {
		if t.At.File != file || len(t.Outputs[0].Lines) == 0 || t.At.Index >= from && t.Start().Index < to {
			n++
		}
	}
	return n
}

// nextCommand returns the index of the step's first echoed command after a position, or of its end.
func (o *Output) nextCommand(after int) int {
	for i := after + 1; i < len(o.Lines); i++ {
		if o.Kinds[i].Has(cause.Command) && o.Owners[i] == OfStep {
			return o.Lines[i].Index
		}
	}
	return math.MaxInt
}

// liveErrors marks the lines that may have ended the step. The others were
// tried again, recovered from or outlived, or came while it was tidying up.
func (o *Output) liveErrors() []bool {
	live := make([]bool, len(o.Lines))
	work, recovered := map[string]int{}, map[string]bool{} // by stream, from here to the end
	cleanup, details := cause.CleanupStart(o.Kinds), o.errorDetails()
	for i, k := range slices.Backward(o.Kinds) {
		stream := o.Streams[i]
		if i >= cleanup && cause.OneProgram(stream, o.Streams[cleanup]) {
			continue
		}
		// Some later success may be another tool's, so it mends only what a second try can.
		mended := recovered[stream] && (k.Has(cause.Transfer|cause.Tagged) || !k.IsError())
		outlived := work[stream] >= Outlived && !k.Has(cause.Unavailable)
		live[i] = !outlived && !mended && !k.Has(cause.Retried)
		recovered[stream] = recovered[stream] || k.Has(cause.Recovery)
		if IsWork(k) && o.Owners[i] == OfStep && !details[i] {
			work[stream]++
		}
	}
	return live
}

// errorDetails marks the lines that are indented below an error, as the log of
// a failed download is. They are part of it, and show no work.
func (o *Output) errorDetails() []bool {
	details := make([]bool, len(o.Lines))
	open := map[string]int{} // by stream, the indentation of the error that is being told
	for i, k := range o.Kinds {
		outer, told := open[o.Streams[i]]
		if k.Has(cause.Blank) || !told && !k.IsError() {
			continue
		}
		_, text := scan.SplitPrefix(o.Lines[i].Text)
		switch indent := cause.Indent(text); {
		case strings.TrimSpace(text) == "":
		case told && indent > outer:
			details[i] = true
		case k.IsError():
			open[o.Streams[i]] = indent
		default:
			delete(open, o.Streams[i])
		}
	}
	return details
}

// IsWork reports whether a line shows a step getting on with its work.
func IsWork(k cause.Kinds) bool {
	return k.Has(cause.Harmless|cause.Command) ||
		!k.Has(cause.Blank|cause.Trace|cause.Echo|cause.Crash|cause.Diagnosis|cause.Error)
}
