package store_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// fingerprinted returns the verdict on tests that each failed with a message.
func fingerprinted(message string, tests ...string) *verdict.Verdict {
	v := failure("", message, tests...)
	for i, f := range v.Failures {
		v.Failures[i].Fingerprint = f.Name + message
	}
	v.Fingerprint = v.Failures[0].Fingerprint
	return v
}

func (h *history) facts(r store.Run, before time.Time) verdict.Facts {
	return must(h.Facts(h.ctx, store.In("o/r"), r, before))
}

func outline(runs []verdict.PastRun) string {
	var lines []string
	for _, r := range runs {
		lines = append(lines, fmt.Sprintf("%s:%s/%s", r.URL, r.Rerun, r.Next))
	}
	return strings.Join(lines, " ")
}

func TestFactsSayWhatCameOfEachRun(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		flake := fingerprinted("timed out", "TestPay")
		h.add(store.Run{ID: "a", URL: "mended", Pull: 2, Commit: "a", Author: "ann", Trusted: true, Verdict: flake})
		passed := h.add(store.Run{Pull: 2, Commit: "a"})
		h.add(store.Run{ID: "a", Finished: passed.Finished.Add(-time.Second), Verdict: flake}) // it arrives again, and says less
		h.add(store.Run{URL: "first", Job: "race", Pull: 3, Commit: "b", Verdict: flake})
		h.add(store.Run{URL: "again", Job: "race", Pull: 3, Commit: "b", Verdict: fingerprinted("got 3", "TestPay")})
		h.add(store.Run{Pull: 3, Commit: "b"}) // another job
		h.add(store.Run{URL: "red", Job: "post-unit", Commit: "c", Verdict: flake})
		h.add(store.Run{URL: "gone", Job: "post-unit", Commit: "d", Verdict: flake})
		h.add(store.Run{Job: "post-unit", Commit: "e"})
		h.add(store.Run{URL: "workflow", Workflow: "CI", Job: "test", Commit: "f", Verdict: flake})
		h.add(store.Run{Workflow: "CI", Commit: "f"})
		h.add(store.Run{URL: "private", Repository: "o/private", Verdict: flake})
		h.add(store.Run{URL: "unrelated", Job: "race", Verdict: fingerprinted("got 3", "TestShip")})
		h.add(store.Run{URL: "older-head", Pull: 1, Commit: "g", Verdict: flake})
		h.add(store.Run{URL: "attempt", Pull: 1, Commit: "h", Verdict: flake})
		mine := h.add(store.Run{URL: "mine", Job: "unit", Pull: 1, Commit: "h", Verdict: flake})

		facts := h.facts(mine, time.Time{})
		equal(t, "all", outline(facts.Earlier), "attempt:failed/ workflow:passed/passed gone:/passed red:/failed again:/ first:failed/ mended:passed/")
		oldest := facts.Earlier[len(facts.Earlier)-1]
		equal(t, "the oldest", fmt.Sprint(oldest.Job, oldest.Pull, oldest.Author, oldest.Trusted), fmt.Sprint("unit", 2, "ann", true))
		equal(t, "its failures", oldest.Failures, flake.Sightings())
		equal(t, "a twin's name", facts.Earlier[2].Job, "unit")
		equal(t, "before the pass", outline(h.facts(mine, passed.Finished).Earlier), "mended:/")
	})
}

func TestFactsOfTheBaseBranch(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		broken := fingerprinted("got 3", "TestPay")
		h.add(store.Run{URL: "long-ago", Job: "post-unit", Verdict: broken})
		h.add(store.Run{URL: "green", Job: "post-unit"})
		h.add(store.Run{URL: "red", Job: "post-unit", Verdict: broken})
		h.add(store.Run{URL: "release", Job: "post-unit", Branch: "release", Verdict: broken})
		mine := h.add(store.Run{Job: "pull-unit", Pull: 1, Started: h.Now(), Verdict: broken})
		h.add(store.Run{URL: "mended", Job: "post-unit"})
		var got []string
		for _, r := range h.facts(mine, time.Time{}).Base {
			got = append(got, fmt.Sprint(r.URL, " ", r.Passed, len(r.Failures)))
		}
		equal(t, "base", got, []string{"mended true 0", "red false 1", "green true 0"})
	})
}

func TestMarksAreRememberedByFingerprint(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		mark := func(class rules.Class, tests ...string) {
			r := h.add(store.Run{Pull: 2, Verdict: fingerprinted("!", tests...)})
			check(t, h.RecordMark(h.ctx, store.Mark{RunID: r.ID, Repository: "o/r", Class: class, Issue: "https://tracker.example/1", By: "ann"}))
		}
		mine := store.Run{Repository: "O/R", Job: "unit", Pull: 1, Verdict: fingerprinted("!", "TestPay", "TestShip")}
		mark(rules.Flake, "TestPay")
		want := verdict.Mark{Class: rules.Flake, Issue: "https://tracker.example/1", By: "ann", At: h.Now()}
		equal(t, "marked", h.facts(mine, time.Time{}).Marks, map[string]verdict.Mark{"TestPay!": want})
		equal(t, "before", len(h.facts(mine, h.Now()).Marks), 0)

		mark(rules.Code, "TestPay", "TestShip")
		want.Class, want.At = rules.Code, h.Now()
		equal(t, "marked otherwise", h.facts(mine, time.Time{}).Marks, map[string]verdict.Mark{"TestPay!": want})

		h.Advance(20 * store.Day)
		h.add(mine)
		h.Advance(20 * store.Day)
		must(h.Prune(h.ctx, 30*store.Day))
		equal(t, "while the failure recurs", len(h.facts(mine, time.Time{}).Marks), 1)
		h.Advance(20 * store.Day)
		must(h.Prune(h.ctx, 30*store.Day))
		equal(t, "once it is forgotten", len(h.facts(mine, time.Time{}).Marks), 0)
	})
}

func TestAuthorsStruckByALearnedCause(t *testing.T) {
	eachHistory(t, func(t *testing.T, h *history) {
		flake := fingerprinted("timed out", "TestPay")
		h.add(store.Run{Pull: 9, Author: "old", Verdict: flake})
		h.Advance(time.Hour)
		since := h.Now()
		for i, author := range []string{"ann", "bob", "bob"} {
			h.add(store.Run{Pull: i + 1, Author: author, Verdict: flake})
		}
		h.add(store.Run{Pull: 4, Author: "cat", Verdict: fingerprinted("got 3", "TestPay")})
		for kind, want := range map[verdict.Evidence]int{verdict.SameFailure: 2, verdict.SameTest: 3} {
			equal(t, string(kind), must(h.AuthorsStruck(h.ctx, store.In("o/r"), flake.Sightings()[0].Cause(kind, "unit"), since, h.Now())), want)
		}
	})
}
