package report

// This file words what a weighed verdict says of other runs.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/verdict"
)

// weighedFailures returns the row's failures that are no consequence, each with a history, if an empty one.
func (r Row) weighedFailures() []verdict.Failure {
	if r.Verdict == nil {
		return nil
	}
	failures := slices.DeleteFunc(slices.Clone(r.Verdict.Failures), func(f verdict.Failure) bool { return f.Consequence })
	for i := range failures {
		failures[i].History = cmp.Or(failures[i].History, &verdict.History{})
	}
	return failures
}

// first returns the first failure whose history is as described.
func (r Row) first(described func(verdict.History) bool) (verdict.Failure, bool) {
	for _, f := range r.weighedFailures() {
		if described(*f.History) {
			return f, true
		}
	}
	return verdict.Failure{}, false
}

func (r Row) isElsewhere() bool { return r.Verdict != nil && r.Verdict.Blame == verdict.BlameElsewhere }

// brokenBase returns what the base branch has of a failure that is none of the
// change's doing. Where part of that is not mended yet, it is that part.
func (r Row) brokenBase() *verdict.OnBase {
	f, found := r.first(func(h verdict.History) bool { return h.Base != nil && !h.Base.Mended })
	if !found {
		f, found = r.first(func(h verdict.History) bool { return h.Base != nil })
	}
	// A flake that also struck the branch is still a flake.
	if !found || !r.isElsewhere() || r.Verdict.Retest && len(r.Verdict.LearnedCauses()) > 0 {
		return nil
	}
	return f.History.Base
}

// provenFlake returns a failure that has come and gone on other changes, if no other is the change's.
func (r Row) provenFlake() (verdict.Failure, bool) {
	f, found := r.first(func(h verdict.History) bool { return h.Evidence == verdict.SameFailure })
	return f, found && r.isElsewhere() && r.brokenBase() == nil && r.Mark == nil
}

// isExperiment reports whether only the odds speak for the row's retest, and the change is not cleared.
func (r Row) isExperiment() bool {
	return r.Verdict != nil && len(r.Verdict.LearnedCauses()) > 0 && !r.isElsewhere()
}

func (r Row) isChanges() bool {
	return r.BlamesChange() || r.Mark == nil && r.Verdict != nil && r.Verdict.Blame == verdict.BlameChange
}

// historyLead returns the words that go before the cause, where history explains the whole row.
func (r Row) historyLead() string {
	if base := r.brokenBase(); base != nil {
		branch := link(cellCode(clip.Ellipsis(base.Branch, maxName)), base.URL)
		if base.Mended {
			return fmt.Sprintf("The base branch (%s) failed in the same way, and has since been mended: ", branch)
		}
		return fmt.Sprintf("Also failing on the base branch since %s (%s): ", base.Since.UTC().Format("Jan 2 15:04 UTC"), branch)
	}
	if f, proven := r.provenFlake(); proven {
		return "Flaky: failed this way " + cameAndWent(f.History.Record) + ": "
	}
	return ""
}

// historyNotes returns what else history says: of the failure that points to
// the change, and of those that do not.
func (r Row) historyNotes() (notes []string) {
	if r.historyLead() != "" {
		return nil
	}
	name := func(f verdict.Failure) string {
		if len(r.weighedFailures()) == 1 {
			return "it"
		}
		return cellCode(clip.Ellipsis(f.Name, maxName))
	}
	if f, ok := r.first(func(h verdict.History) bool { return h.Blame == verdict.BlameChange && h.New }); ok && !r.BlamesChange() {
		if f.History.CameBack > 0 {
			notes = append(notes, name(f)+" failed in the same way when it ran again")
		} else {
			notes = append(notes, name(f)+" lies in a file that this pull request changes")
		}
	}
	if f, ok := r.first(func(h verdict.History) bool { return h.Base != nil }); ok {
		base := link("the base branch", f.History.Base.URL)
		if f.History.Base.Added > 0 {
			notes = append(notes, fmt.Sprintf("%s has the other errors, but lacks %s", base, english.PluralWord(f.History.Base.Added, "this one", "this one and more")))
		} else {
			notes = append(notes, fmt.Sprintf("%s has failed on %s too", name(f), base))
		}
	}
	if f, ok := r.first(func(h verdict.History) bool { return h.Evidence != "" }); ok && r.Mark == nil {
		subject := map[verdict.Evidence]string{
			verdict.SameFailure: name(f) + " failed this way ",
			verdict.SameTest:    "this message is new, but " + cellCode(clip.Ellipsis(f.Name, maxName)) + " failed ",
			verdict.SameRule:    "failures of this kind struck ",
			verdict.Machines:    "machines failed ",
		}[f.History.Evidence]
		notes = append(notes, cmp.Or(subject, "this job failed in other ways ")+cameAndWent(f.History.Record))
	}
	return notes
}

// rollbackNote says of the first failure that belongs to rollbacks what shows that.
func (r Row) rollbackNote() []string {
	f, found := r.first(func(h verdict.History) bool { return h.Rollback != nil })
	if !found {
		return nil
	}
	subject := "it"
	if len(r.weighedFailures()) > 1 {
		subject = cellCode(clip.Ellipsis(f.Name, maxName))
	}
	return []string{subject + " " + f.History.Rollback.String()}
}

// cameAndWent says where a record's failures were, and what became of them.
func cameAndWent(r verdict.Record) string {
	var parts []string
	if r.Passed > 0 {
		where, reruns := "in "+english.Plural(r.Passed, "other run", ""), "each rerun"
		if r.Pulls > 0 {
			where = "on " + english.Plural(r.Pulls, "other pull request", "")
		}
		if r.CameBack > 0 {
			reruns = fmt.Sprintf("%d of %d reruns", r.Passed, r.Passed+r.CameBack)
		} else if r.Passed == 1 {
			reruns = "its rerun"
		}
		parts = append(parts, where+", and passed on "+reruns)
	}
	if r.Gone > 0 {
		parts = append(parts, "in "+english.Plural(r.Gone, "run", "")+" of a branch, whose next run passed")
	}
	var links []string
	for i, e := range r.Examples {
		// No #, which would leave a note on that pull request.
		text := fmt.Sprint("run ", i+1)
		if e.Pull > 0 {
			text = fmt.Sprint("PR ", e.Pull)
		}
		if linked := link(text, e.URL); linked != text {
			links = append(links, linked)
		}
	}
	if len(links) == 0 {
		return strings.Join(parts, ", and ")
	}
	return strings.Join(parts, ", and ") + " (" + strings.Join(links, ", ") + ")"
}
