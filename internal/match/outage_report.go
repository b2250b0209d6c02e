package match

import (
	"regexp"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/scan"
)

const (
	// reportGap is the most lines of work between two lines of one error's report.
	reportGap = 10
	// tagBytes is enough of a tag to tell one logger from another.
	tagBytes = 2
	// quotedWords in a row, among a line's first maxQuotedBytes, are no coincidence.
	quotedWords, maxQuotedBytes = 6, 500
)

// An outageReport is the lines in which a step tells of some excused trouble:
// those that rules hit, and the errors around them that say no more.
type outageReport struct {
	out   *failure.Output
	lines []bool
}

// extend takes in the entries that introduce a hit, and then those that pass it on.
func (r outageReport) extend(entries []failure.Entry, flake bool) {
	for _, entry := range slices.Backward(entries) {
		if next, work := r.nearest(entry.At, +1); next >= 0 && !r.lines[entry.At] {
			r.lines[entry.At] = r.introduces(entry, next, work)
		}
	}
	for _, entry := range entries {
		if previous, work := r.nearest(entry.At, -1); previous >= 0 && !r.lines[entry.At] {
			r.lines[entry.At] = r.passesOn(entry, previous, work) || flake && entry.Kind == failure.OneFailed
		}
	}
}

// heading matches a line whose reason is on the next. An indented one is a test's.
var heading = regexp.MustCompile(`^\S.*: *$`)

// introduces reports whether an entry heads the report at a later position. What
// had failed before the trouble began is no part of it, so the bar is high.
func (r outageReport) introduces(entry failure.Entry, next, work int) bool {
	if work > reportGap || r.crosses(entry.At, next, cause.Command|cause.Exit) {
		return false
	}
	if _, text := scan.SplitPrefix(entry.Text); heading.MatchString(text) && r.nextLine(entry.At) == next {
		return true
	}
	return entry.Kind == failure.Hint || entry.Kind == failure.Error && r.sameTrouble(entry.At, next)
}

// passesOn reports whether an entry only carries on from the report at an earlier position.
func (r outageReport) passesOn(entry failure.Entry, previous, work int) bool {
	kinds := r.out.Kinds[entry.At]
	switch {
	case entry.Kind == failure.Exit:
		return true
	case work > reportGap, entry.Kind != failure.Error && entry.Kind != failure.Hint:
		return false
	case entry.Kind == failure.Hint && !r.crosses(previous, entry.At, cause.Command):
		return true
	}
	return r.sameTrouble(entry.At, previous) || kinds.Has(cause.Sequel) && !kinds.Has(cause.Exception)
}

// sameTrouble reports whether an error tells of what a line of the report does:
// it speaks of fetching, has the same logger's tag, or uses the same words.
func (r outageReport) sameTrouble(at, inReport int) bool {
	_, text := scan.SplitPrefix(r.out.Lines[at].Text)
	_, other := scan.SplitPrefix(r.out.Lines[inReport].Text)
	tagged := r.out.Kinds[at].Has(cause.Tagged) && r.out.Kinds[inReport].Has(cause.Tagged)
	return r.out.Kinds[at].Has(cause.Transfer) || tagged && clip.Bytes(text, tagBytes) == clip.Bytes(other, tagBytes) || quotes(other, text)
}

// quotes reports whether a line has a run of another's words.
func quotes(line, other string) bool {
	words := strings.Fields(clip.Bytes(other, maxQuotedBytes))
	for i := 0; i+quotedWords <= len(words); i++ {
		if strings.Contains(line, strings.Join(words[i:i+quotedWords], " ")) {
			return true
		}
	}
	return false
}

// crosses reports whether a line of some kinds lies between two positions.
func (r outageReport) crosses(from, to int, kinds cause.Kinds) bool {
	for at := from + 1; at < to; at++ {
		if r.related(from, at) && r.out.Kinds[at].Has(kinds) {
			return true
		}
	}
	return false
}

// nearest returns the closest line of the report in one direction, and how many
// lines of work lie between. The position is -1 if the step outlived any there.
func (r outageReport) nearest(from, step int) (at, work int) {
	for at = from + step; from >= 0 && at >= 0 && at < len(r.lines) && work < failure.Outlived; at += step {
		switch {
		case !r.related(from, at):
		case r.lines[at]:
			return at, work
		case failure.IsWork(r.out.Kinds[at]):
			work++
		}
	}
	return -1, work
}

// wentOn reports whether the step's own failed exit is too late for the report
// to account for: after much more work, or after another command had its say. A
// suite must end with the report, since any of its tests may have printed that.
func (r outageReport) wentOn(suite bool) bool {
	last := -1
	for i, inReport := range r.lines {
		if inReport && !r.out.Kinds[i].Has(cause.Exit) {
			last = i
		}
	}
	work, commanded := 0, false
	for i, end := last+1, cause.CleanupStart(r.out.Kinds); last >= 0 && i < end; i++ {
		switch k := r.out.Kinds[i]; {
		case !r.related(last, i) || !failure.IsWork(k):
		case k.Has(cause.Command):
			commanded = true
		case suite, commanded && !k.Has(cause.Sequel|cause.Transfer):
			return true
		default:
			work++
		}
	}
	return work >= failure.Outlived
}

// related reports whether two lines could come from one program.
func (r outageReport) related(a, b int) bool {
	x, y := r.out.Streams[a], r.out.Streams[b]
	return scan.WithinStream(x, y) || scan.WithinStream(y, x)
}

// nextLine returns the position of the next line that says something.
func (r outageReport) nextLine(from int) int {
	for at := from + 1; at < len(r.lines); at++ {
		if r.related(from, at) && !r.out.Kinds[at].Has(cause.Blank) {
			return at
		}
	}
	return -1
}
