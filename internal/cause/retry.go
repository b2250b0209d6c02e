package cause

import (
	"slices"

	"github.com/citriage/ci-triage/internal/scan"
)

const (
	// retryGap is how soon after an error a retry is announced, and retryReach
	// the same with the lines of other streams.
	retryGap, retryReach = 2, 50
	// minTries make a loop.
	minTries = 2
)

// markRetried finds the errors that were tried again, by a notice soon after them
// in their stream. One that was retried until the step gave up is reported once
// more, and that line counts.
func (c *Clues) markRetried(lines []scan.Line, kinds []Kinds) {
	notices := map[string]int{} // by stream
	for i, k := range kinds {
		if !k.Has(Retry|Exhausted) || k.Has(Command) {
			continue
		}
		stream, _ := scan.SplitPrefix(lines[i].Text)
		if k.Has(Retry) {
			notices[stream]++
		}
		if k.Has(Exhausted) && notices[stream] >= max(minTries, c.tries(lines[i].Text)) && !workedAround(kinds, i) {
			dropLastNotice(lines, kinds, i)
		}
	}
	for i, k := range kinds {
		if k.Has(Retry) {
			markTried(lines, kinds, i)
		}
	}
}

// workedAround reports whether a notice follows the end of a loop.
func workedAround(kinds []Kinds, end int) bool {
	return slices.ContainsFunc(kinds[end+1:min(len(kinds), end+1+retryGap)], func(k Kinds) bool { return k.Has(Retry) })
}

// dropLastNotice takes back the notice that a loop printed after its last try, as many
// scripts do. It is the line before the loop's end, with the echoed commands around it.
func dropLastNotice(lines []scan.Line, kinds []Kinds, end int) {
	stream, _ := scan.SplitPrefix(lines[end].Text)
	dropped := false
	for i := end - 1; i >= max(0, end-retryReach); i-- {
		k := kinds[i]
		if other, _ := scan.SplitPrefix(lines[i].Text); other != stream || k.Has(Blank) {
			continue
		}
		if !k.Has(Command) && (dropped || !k.Has(Retry)) {
			return
		}
		if k.Has(Retry) {
			kinds[i], dropped = k&^Retry|Sequel, dropped || !k.Has(Command)
		}
	}
}

// tries returns how many a line of the kind Exhausted speaks of, or 0.
func (c *Clues) tries(line string) (n int) {
	for _, re := range c.exhausted {
		n = max(n, re.Sum("tries", line))
	}
	return n
}

// markTried marks a notice and the lines that it speaks for. One that names
// trouble with the network speaks only for errors that name such trouble too, or a fetch that was not refused.
func markTried(lines []scan.Line, kinds []Kinds, notice int) {
	stream, _ := scan.SplitPrefix(lines[notice].Text)
	for i, gap := notice, 0; i >= max(0, notice-retryReach) && gap <= retryGap; i-- {
		if other, _ := scan.SplitPrefix(lines[i].Text); !OneProgram(stream, other) {
			continue
		}
		k := kinds[i]
		if gap++; !kinds[notice].Has(External) || !k.IsError() || k.Has(External) || k.Has(Transfer) && !k.Has(Refusal) {
			kinds[i] |= Retried
		}
	}
}
