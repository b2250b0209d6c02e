package match

import (
	"cmp"
	"slices"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/failure"
)

// entries returns an output's ledger, with the lines that other rules blame. An outage may well
// leave the product broken, but it mends no code. A strict ledger has refusals and shapes too.
func (x *excuses) entries(out *failure.Output, outageAt int, strict bool) []failure.Entry {
	entries := slices.Clone(out.Ledger)
	if strict {
		entries = slices.Concat(entries, x.shapesIn(out, outageAt), refusalsIn(out, outageAt))
	}
	for _, m := range x.blaming {
		if at := out.Position(m.cause.Place); m.cause.File == out.File && (m.blamesCode() || at < outageAt) {
			entries = append(entries, failure.Entry{Place: m.cause.Place, At: at, Kind: failure.Fault})
		}
	}
	// Of a line's entries, the one that is hardest to account for stands.
	slices.SortStableFunc(entries, func(a, b failure.Entry) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(b.Kind, a.Kind)) })
	return slices.CompactFunc(entries, func(a, b failure.Entry) bool { return a.At >= 0 && a.At == b.At })
}

// shapesIn lists the lines for which a last resort would blame the code, were there no outage.
func (x *excuses) shapesIn(out *failure.Output, outageAt int) (entries []failure.Entry) {
	for _, m := range x.lastResorts {
		if !m.blamesCode() {
			continue
		}
		for _, h := range m.evidence {
			for _, hit := range h.leaf.hitsIn(out).Kept {
				if mayHaveFailed(out, hit.At, outageAt) && !out.Kinds[hit.At].Has(cause.External|cause.Echo|cause.Passing) {
					entries = append(entries, failure.Entry{Place: out.Place(hit.At), At: hit.At, Kind: failure.Shape})
				}
			}
		}
	}
	return entries
}

// refusalsIn lists the final answers that may have ended a step.
func refusalsIn(out *failure.Output, outageAt int) (entries []failure.Entry) {
	for i, k := range out.Kinds {
		if k.Has(cause.Refusal) && mayHaveFailed(out, i, outageAt) {
			entries = append(entries, failure.Entry{Place: out.Place(i), At: i, Kind: failure.Fault})
		}
	}
	return entries
}

// mayHaveFailed reports whether the words of a line count against an outage. Before it, the line
// must sound like an error: steps that are getting on well print diffs and advice too.
func mayHaveFailed(out *failure.Output, at, outageAt int) bool {
	return out.MayHaveEnded(at) && (at >= outageAt || out.Kinds[at].Has(cause.Error|cause.Hint))
}
