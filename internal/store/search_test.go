package store_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/citriage/ci-triage/internal/store"
)

func TestEitherFingerprintFindsRuns(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		const incident = "0123456789ab"
		line := store.Fingerprint(failure("", "timed out"))
		var all []store.Run
		for _, r := range []struct{ job, cause, fingerprint string }{
			{"unit", "timed out", incident},
			{"e2e", "", incident},
			{"unit", "timed out", ""},
			{"e2e", "timed out", line},
			{"unit", "something else", line},
			{"unit", "something else", "ffffffffffff"},
		} {
			v := failure("", r.cause)
			v.Fingerprint = r.fingerprint
			all = append(all, h.add(store.Run{Job: r.job, Verdict: v}))
		}
		listed := func(f store.Filter, offset, limit int) string {
			var ids []string
			for _, r := range must(h.Runs(h.ctx, f, offset, limit)) {
				ids = append(ids, r.ID)
			}
			return strings.Join(ids, " ")
		}
		for fingerprint, want := range map[string]string{incident: "2 1", line: "5 4 3 1"} {
			equal(t, "runs", listed(store.Filter{Fingerprint: fingerprint}, 0, 10), want)
			q, found := store.Query{Fingerprint: fingerprint}, store.Impact{}
			for _, impact := range must(h.Search(h.ctx, q, always)) {
				found.Add(impact)
			}
			equal(t, "matches", found.Matches, len(strings.Fields(want)))
			for _, r := range all {
				equal(t, "the match of run "+r.ID, q.Matches(r.Verdict), strings.Contains(want, r.ID))
			}
		}
		equal(t, "a page", listed(store.Filter{Fingerprint: line}, 1, 2), "4 3")
		equal(t, "of a job", listed(store.Filter{Fingerprint: line, Job: &store.Job{Repository: "o/r", Name: "unit"}}, 0, 10), "5 3 1")

		all[0].Verdict.Fingerprint = "eeeeeeeeeeee"
		h.add(all[0])
		equal(t, "once judged again", listed(store.Filter{Fingerprint: incident}, 0, 10), "2")
	})
}

func TestRegexReadsSuitesAndMessages(t *testing.T) {
	v := raceIn(1, "a", "example.test/cache").Verdict
	v.Failures[0].Message = "got 3, want 4"
	for pattern, want := range map[string]bool{"/cache$": true, "^got 3": true, "^TestRace$": true, "queue": false} {
		equal(t, pattern, store.Query{Pattern: regexp.MustCompile(pattern)}.Matches(v), want)
	}
}
