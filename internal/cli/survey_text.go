package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// A survey is what a repository's recent runs come to.
type survey struct {
	summary *replaySummary // nil if there are no runs
	causes  map[string]*failureCount
	tests   []insight.TestRecord
}

func (s survey) add(i int, v *verdict.Verdict) {
	s.summary.add(i, v)
	what := describeFailure(v)
	key := cmp.Or(v.Fingerprint, what)
	// A rule that blames the code says too little, and any other names one cause in many wordings.
	if lead, explained := v.Lead(); explained && lead.Class != rules.Code {
		key, what = lead.Rule, cmp.Or(lead.Generic, lead.Title)
	}
	countAs(s.causes, key, fmt.Sprintf("%-7s  %s", v.Class, what))
}

func (s survey) page(database string) *page {
	if s.summary == nil {
		out := new(page)
		out.line("It has no runs on GitHub Actions in this period. Try more --days.")
		return out
	}
	out := s.summary.page()
	listFailures(out, "Top causes", s.causes)

	mended := func(r insight.TestRecord) int { return r.Flaked + r.PassedOnRerun }
	flaky := map[string]*failureCount{}
	for _, r := range slices.DeleteFunc(slices.Clone(s.tests), func(r insight.TestRecord) bool { return mended(r) == 0 }) {
		name := r.Name
		if r.Suite != "" {
			name += " (" + r.Suite + ")"
		}
		flaky[name] = &failureCount{mended(r), clip.Ellipsis(name, replayItemBytes)}
	}
	if listFailures(out, "Flaky tests, by how often they failed and then passed on one commit", flaky); len(flaky) == 0 {
		out.line("")
		out.line("No test failed and then passed on one commit.")
	}
	if urlScheme.MatchString(database) { // it may hold a password
		database = "URL"
	}
	out.line("")
	out.line("To look through it all: ci-triage dashboard --database %s", database)
	return out
}
