package failure

import (
	"cmp"
	"slices"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/verdict"
)

// Outlived is how many lines of work after an error show that it did not stop
// its step. Passing logs are full of such errors.
const Outlived = 50

// An Entry of a ledger is a line which shows that something went wrong. A rule
// excuses a step only if it accounts for every entry.
type Entry struct {
	quote.Place
	At   int // the position in Output.Lines, or -1 if it comes before them
	Kind EntryKind
}

// An EntryKind says what may account for an entry.
type EntryKind int

// The kinds of entry.
const (
	// Hint only sounds like an error. Any outage near it, in one command, accounts for it.
	Hint EntryKind = iota
	// Error may be part of the report of an outage beside it.
	Error
	// Exit says that a command failed, which an outage before it accounts for.
	Exit
	// OneFailed counts a single failed test, which a known flake accounts for.
	OneFailed
	// Stopped says that the step was ended from outside, as at its time limit.
	Stopped
	// Fault is a failure in its own right: a diagnosis, a crash, a check's verdict,
	// or a count of more failed tests than were found.
	Fault
)

// fillLedgers lists what went wrong in a failure, apart from the tests that
// failed in it: they are failures themselves.
func (fi *Finder) fillLedgers(f *Failure) {
	for _, o := range f.Outputs {
		if o.Epilogue && f.Wrapper {
			continue // it says again what the tests did
		}
		if l := o.step.Earlier; l != nil && !f.Wrapper {
			o.Ledger = append(o.Ledger, Entry{place(o.File, *l), -1, Fault})
		}
		o.Ledger = append(o.Ledger, fi.entries(f, o)...)
		for _, m := range o.step.Miscounts {
			if m.Missing > f.testsBeyond(o) {
				at := place(o.File, m.At)
				o.Ledger = append(o.Ledger, Entry{at, o.Position(at), missingKind(m.Missing)})
			}
		}
		slices.SortStableFunc(o.Ledger, func(x, y Entry) int { return cmp.Compare(x.At, y.At) })
	}
}

func missingKind(missing int) EntryKind {
	if missing == 1 {
		return OneFailed
	}
	return Fault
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
	firstTest := slices.Index(o.Owners, OfTest)
	// Of a runner that has no layout, no line can be told from the step's own.
	allRunner := f.Wrapper && !f.IsTest() && !o.showsTests()
	live := o.liveErrors()
	for i, k := range o.Kinds {
		add := func(kind EntryKind) { entries = append(entries, Entry{o.Place(i), i, kind}) }
		switch {
		case o.Owners[i] == OfTest, k.Has(cause.Command):
		case k.Has(cause.Timeout):
			add(Stopped)
		case k.Has(cause.Harmless):
		case k.Has(cause.Crash):
			add(Fault)
		case o.Owners[i] == OfRunner:
		case f.IsTest():
			if o.Lines[i].Index != f.At.Index && (k.IsError() || k.Has(cause.Assertion)) {
				add(Fault)
			}
		case k.Has(cause.Count):
			if missing := fi.clues.Count(o.Lines[i].Text) - len(f.Tests); missing > 0 {
				add(missingKind(missing))
			}
		case allRunner:
		case k.Has(cause.Local), k.IsError() && k.Has(cause.Diagnosis) && !k.Has(cause.Unavailable):
			add(Fault)
		case k.Has(cause.Exit):
			if !cause.Retried(o.Kinds, i) && (!f.Wrapper || i < firstTest) {
				add(Exit)
			}
		case !live[i], k.Has(cause.Echo | cause.Trace):
		case k.IsError() && (!f.Wrapper || !k.Has(cause.Tagged)):
			add(Error)
		case k.Has(cause.Hint) && f.Kind == verdict.FailedSuite: // it says little else, having died early
			add(Error)
		case k.Has(cause.Hint) && !k.Has(cause.Tagged|cause.Transfer) && !f.Wrapper:
			add(Hint)
		}
	}
	return entries
}

// liveErrors marks the lines that may have ended the step. The others were
// tried again, recovered from or outlived, or came while it was tidying up.
func (o *Output) liveErrors() []bool {
	live := make([]bool, len(o.Lines))
	work, recovered := map[string]int{}, map[string]bool{} // by stream, from here to the end
	for i, k := range slices.Backward(o.Kinds[:cause.CleanupStart(o.Kinds)]) {
		stream := o.Streams[i]
		// Some later success may be another tool's, so it mends only what a second try can.
		mended := recovered[stream] && (k.Has(cause.Transfer|cause.Tagged) || !k.IsError())
		live[i] = work[stream] < Outlived && !mended && !cause.Retried(o.Kinds, i)
		recovered[stream] = recovered[stream] || k.Has(cause.Recovery)
		if IsWork(k) && o.Owners[i] == OfStep {
			work[stream]++
		}
	}
	return live
}

// IsWork reports whether a line shows a step getting on with its work.
func IsWork(k cause.Kinds) bool {
	return k.Has(cause.Harmless|cause.Command) ||
		!k.Has(cause.Blank|cause.Trace|cause.Echo|cause.Crash|cause.Diagnosis|cause.Error)
}
