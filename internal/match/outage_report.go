package match

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/scan"
)

const (
	// reportGap is the most lines of work between two lines of one error's report.
	reportGap = 10
	// streamGap is the most lines of other streams between two lines of one.
	streamGap = 1_000
	// tagBytes is enough of a tag to tell one logger from another.
	tagBytes = 2
	// quotedWords in a row, among a line's first maxQuotedBytes, are no coincidence.
	quotedWords, maxQuotedBytes = 6, 500
	// messageWords are no coincidence either, if they are a whole message.
	messageWords = 3
)

// An outageReport is the lines in which a step tells of some excused trouble:
// those that rules hit, and the errors around them that say no more.
type outageReport struct {
	out     *failure.Output
	lines   []bool
	first   int // the position of the first hit; if the evidence is elsewhere, the end
	cleanup int // where the tidying up begins
	// suite says that the output is a suite's. Any of its tests may have printed
	// the trouble, so it must end with the report.
	suite   bool
	subject func() subject

	left     []failure.Entry // of the ledger, those that are no part of the report
	outlived bool            // the step went on after it
}

func newOutageReport(out *failure.Output, hits []bool, suite bool) *outageReport {
	r := &outageReport{out: out, suite: suite, lines: slices.Clone(hits), first: slices.Index(hits, true), cleanup: cause.CleanupStart(out.Kinds)}
	r.subject = sync.OnceValue(func() subject { return newSubject(out, hits) })
	if r.first < 0 {
		r.first = len(hits)
	}
	return r
}

// extend takes in the entries that introduce a hit, and then those that pass it on.
// Only a flake accounts for a count of failed tests.
func (r *outageReport) extend(entries []failure.Entry, flake bool) {
	// Each hit that was not retried is one failure, and accounts for no more.
	failuresBefore := make([]int, len(r.lines)+1)
	for i, hit := range r.lines {
		if failuresBefore[i+1] = failuresBefore[i]; hit && !r.out.Kinds[i].Has(cause.Retried) {
			failuresBefore[i+1]++
		}
	}
	entries = r.withoutEchoes(entries)
	next := r.newSearch(+1)
	for _, entry := range slices.Backward(entries) {
		if entry.At >= 0 && !r.lines[entry.At] {
			r.lines[entry.At] = r.introduces(entry, next(entry.At))
		}
	}
	previous := r.newSearch(-1)
	for _, entry := range entries {
		if entry.At >= 0 && !r.lines[entry.At] {
			r.lines[entry.At] = entry.Failures <= failuresBefore[entry.At] && r.passesOn(entry, previous(entry.At), flake)
		}
		if entry.At < 0 || !r.lines[entry.At] {
			r.left = append(r.left, entry)
		}
	}
}

// withoutEchoes leaves out the echoes of the programs that met the trouble.
func (r *outageReport) withoutEchoes(entries []failure.Entry) []failure.Entry {
	var troubled []string
	for i, hit := range r.lines {
		if hit {
			troubled = append(troubled, r.out.Streams[i])
		}
	}
	slices.Sort(troubled)
	troubled = slices.Compact(troubled)
	return slices.DeleteFunc(entries, func(e failure.Entry) bool {
		return e.Kind == failure.Echo && slices.ContainsFunc(troubled, func(stream string) bool { return cause.OneProgram(stream, r.out.Streams[e.At]) })
	})
}

// heading matches a line whose reason is on the next. An indented one is a test's.
var heading = regexp.MustCompile(`^\S.*: *$`)

// because matches a line that gives the reason for the one above, as Rust's tools print it.
var because = regexp.MustCompile(`^\s+(?:[Cc]aused by: |cause: |[├╰]─▶ |│ {3}\S)`)

// heads reports whether the report after a gap is given as the reason for the line at a position:
// below a colon and any traceback, nested below a colon, or in a chain of causes. What is nested
// in one item of a list is no reason for its heading, since the others may be failures too.
func (r *outageReport) heads(at int, g gap) bool {
	colon := heading.MatchString(r.body(at))
	if colon && (g.lines == 0 || g.work == 0 && g.kinds.Has(cause.Frame)) {
		return true
	}
	outer := 0 // the indentation of the last line that leads to the report
	for i := at + 1; i < len(r.lines); i++ {
		text := r.body(i)
		switch indent := len(text) - len(strings.TrimLeft(text, " ")); {
		case i > g.to+failure.Outlived: // its end is out of sight
			return false
		case r.out.Kinds[i].Has(cause.Blank), because.MatchString(text):
		case i > g.to && indent == 0:
			return true
		case i > g.to && indent <= outer, i <= g.to && (!colon || indent <= outer):
			return false
		case i < g.to:
			outer = indent
		}
	}
	return true
}

// introduces reports whether an entry heads the report after a gap. What had
// failed before the trouble began is no part of it, so the bar is high.
func (r *outageReport) introduces(entry failure.Entry, g gap) bool {
	if g.to < 0 || g.work > reportGap || g.kinds.Has(cause.Command|cause.Exit) || entry.Kind != failure.Hint && r.endsJob(g.to) {
		return false
	}
	if r.heads(entry.At, g) {
		return true
	}
	kinds := r.out.Kinds[entry.At]
	if entry.Kind == failure.Shape {
		return wrapsFetch(kinds)
	}
	failedToFetch := kinds.Has(cause.Transfer) && kinds.Has(cause.Sequel|cause.Exception|cause.Unavailable)
	return entry.Kind == failure.Hint || entry.Kind == failure.Error && (failedToFetch || r.sameVoice(entry.At, g.to))
}

// wrapsFetch reports whether a line is how a program passes on a failed fetch, before its report or after.
func wrapsFetch(k cause.Kinds) bool {
	return k.Has(cause.Transfer) && k.Has(cause.Heading|cause.Exception)
}

// endsJob reports whether the step was cancelled straight after a line, as it is
// after a runner's shutdown. That comes from outside, and nothing introduces it.
func (r *outageReport) endsJob(at int) bool {
	return at+1 < len(r.lines) && r.out.Kinds[at+1].Has(cause.Cancel)
}

// passesOn reports whether an entry only carries on from the report before a gap.
func (r *outageReport) passesOn(entry failure.Entry, g gap, flake bool) bool {
	kinds := r.out.Kinds[entry.At]
	switch {
	case g.to < 0, entry.Kind == failure.Fault, entry.Kind == failure.Stopped, entry.Kind == failure.Shape && entry.At < r.first:
		return false
	case entry.Kind == failure.Exit:
		return true
	case entry.Kind == failure.Count:
		return flake
	case g.work > reportGap:
		return false
	case entry.Kind == failure.Hint && !g.kinds.Has(cause.Command):
		return true
	case entry.Kind == failure.Shape && !r.mayBeSequel(entry.At):
		return r.sameVoice(entry.At, g.to)
	}
	return kinds.Has(cause.Transfer) || r.sameVoice(entry.At, g.to) || kinds.Has(cause.Sequel) && !kinds.Has(cause.Exception)
}

// mayBeSequel reports whether a line that looks like a fault of the code could follow from the outage.
func (r *outageReport) mayBeSequel(at int) bool {
	k := r.out.Kinds[at]
	return k.Has(cause.Sequel|cause.Exception|cause.Unavailable|cause.Tagged) && (wrapsFetch(k) || r.subject().covers(at, r.body(at)))
}

// sameVoice reports whether an error has the same logger's tag as a line of the
// report, or uses the same words.
func (r *outageReport) sameVoice(at, inReport int) bool {
	text, other := r.body(at), r.body(inReport)
	tagged := r.out.Kinds[at].Has(cause.Tagged) && r.out.Kinds[inReport].Has(cause.Tagged)
	return tagged && clip.Bytes(text, tagBytes) == clip.Bytes(other, tagBytes) || quotes(other, text)
}

// quotes reports whether a line has a run of another's words, or all that the other says after its first colon.
func quotes(line, other string) bool {
	if _, message, _ := strings.Cut(other, ": "); len(strings.Fields(message)) >= messageWords && strings.Contains(line, message) {
		return true
	}
	words := strings.Fields(clip.Bytes(other, maxQuotedBytes))
	for i := 0; i+quotedWords <= len(words); i++ {
		if strings.Contains(line, strings.Join(words[i:i+quotedWords], " ")) {
			return true
		}
	}
	return false
}

// A gap is what lies between an entry and the nearest line of the report.
type gap struct {
	to          int // that line's position, or -1 if none is in reach
	lines, work int // that are not blank, and that show the step at work
	kinds       cause.Kinds
}

// newSearch returns a function that finds the gap from a position, in one
// direction. It must be given positions in the opposite order: a search that
// reaches the start of the last goes no further, which keeps them all linear.
func (r *outageReport) newSearch(step int) func(from int) gap {
	type search struct {
		from int
		gap
	}
	lastIn := map[string]search{} // by stream
	return func(from int) gap {
		last, searched := lastIn[r.out.Streams[from]]
		g, foreign := gap{to: -1}, 0
		for at := from + step; at >= 0 && at < len(r.lines) && g.work < failure.Outlived && foreign < streamGap; at += step {
			if foreign++; !r.related(from, at) {
				continue
			}
			foreign = 0
			if r.lines[at] {
				g.to = at
				break
			}
			k := r.out.Kinds[at]
			if g.kinds |= k; !k.Has(cause.Blank) {
				g.lines++
			}
			if failure.IsWork(k) && at < r.cleanup {
				g.work++
			}
			if searched && at == last.from {
				g = gap{last.to, g.lines + last.lines, g.work + last.work, g.kinds | last.kinds}
				break
			}
		}
		lastIn[r.out.Streams[from]] = search{from, g}
		return g
	}
}

// wentOn reports whether the step's own failed exit is too late for the report
// to account for: after much more work, or after another command had its say.
func (r *outageReport) wentOn() bool {
	last := -1
	for i, inReport := range r.lines {
		if inReport && !r.out.Kinds[i].Has(cause.Exit) {
			last = i
		}
	}
	work, commanded := 0, false
	for i := last + 1; last >= 0 && i < r.cleanup; i++ {
		switch k := r.out.Kinds[i]; {
		case !r.related(last, i) || !failure.IsWork(k):
		case k.Has(cause.Command):
			commanded = true
		case r.suite, commanded && !k.Has(cause.Sequel|cause.Transfer):
			return true
		default:
			work++
		}
	}
	return work >= failure.Outlived
}

// body returns the line at a position, without its prefixes.
func (r *outageReport) body(at int) string {
	_, text := scan.SplitPrefix(r.out.Lines[at].Text)
	return text
}

// related reports whether two lines could come from one program.
func (r *outageReport) related(a, b int) bool {
	return cause.OneProgram(r.out.Streams[a], r.out.Streams[b])
}
