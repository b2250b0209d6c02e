package report

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/retest"
	"github.com/citriage/ci-triage/rules"
)

// inHand lists the reasons under which the author has nothing to do for this job.
var inHand = []retest.Reason{
	retest.Now, retest.Done, retest.Delayed, retest.TakesTurn, retest.AwaitsVerdict, retest.AwaitsRun,
	retest.Outage, retest.Releasing, retest.NeedsPush,
}

func (r Row) needsAuthor() bool {
	if base := r.brokenBase(); base != nil && !base.Mended {
		return false
	}
	return r.Standing == pull.Failing && !r.Optional && !slices.Contains(inHand, r.Decision.Reason)
}

// anyJob stands in a command for the name of one of several jobs.
const anyJob = "JOB"

// next says what happens to a job now, and what its author can do. A command calls it by name.
func (c Comment) next(r Row, name string) string {
	ask := cellCode(c.Prefix + " retest " + clip.Ellipsis(name, maxName))
	switch d := r.Decision; {
	case r.Standing == pull.Passed || r.Standing == pull.Overridden:
		return "Nothing"
	case r.Standing == pull.Stopped:
		return "Start it again if you need its result"
	case r.Standing == pull.Running && d.Reason != retest.Done:
		return "Wait: it is running again"
	case r.Optional && !slices.Contains(inHand, d.Reason):
		return "Nothing: it does not block merging"
	case r.InMergeQueue() && d.Reason == retest.NoMeans:
		return "Add the pull request to the merge queue again"
	case r.InMergeQueue():
		return r.remedy("queue it again")
	case d.Reason == retest.NoCause:
		return r.remedy("comment " + ask)
	case r.isExperiment() && (d.Reason == retest.Now || d.Reason == retest.Done):
		return c.retestStep(d, ask) + ". Your change may still be the cause, so read the evidence"
	}
	if rebase := r.rebaseForFix(); rebase != "" {
		return c.retestStep(r.Decision, ask) + ". " + rebase
	}
	return c.retestStep(r.Decision, ask)
}

// remedy is the next step for a job that no retest is likely to mend. again
// says how to run it once more all the same.
func (r Row) remedy(again string) string {
	lead, _ := r.lead()
	_, flaky := r.provenFlake()
	_, _, regression := r.bug()
	switch class, base := r.Class(), r.brokenBase(); {
	case r.rebaseForFix() != "" && !r.isChanges():
		return r.rebaseForFix()
	case base != nil && base.Mended && r.Actions != nil && !r.InMergeQueue():
		return "Rebase, or push: a rerun of the workflow would test the same merge"
	case base != nil && base.Mended:
		return "A rebase or a rerun will do: " + again
	case base != nil:
		return "Rebase once the base branch is mended"
	case r.BlamesChange():
		return "Fix and push"
	case flaky, r.Mark != nil && (class == rules.Flake || class == rules.Infra):
		return "To run it again, " + again
	case regression:
		return "This bug was fixed once: check whether your change brings it back, and report it if not"
	case class == rules.Code:
		return "Fix and push, or " + again + " if you think it is a flake"
	case lead.Rule != "" && len(r.unexplained()) > 0:
		return "Look into the unexplained failure first; if your change is not the cause, " + again
	case lead.Advice != "":
		return prose(clip.Ellipsis(lead.Advice, maxSentence))
	case class == rules.Unknown:
		return "Read the evidence; if your change is not the cause, " + again
	}
	return "If your change is not the cause, tell a maintainer, or " + again
}

// retestStep words a decision for the author.
func (c Comment) retestStep(d retest.Decision, ask string) string {
	switch d.Reason {
	case retest.Now, retest.Done:
		if d.By != "" {
			return fmt.Sprintf("Retested for %s: wait for the result", plain(clip.Ellipsis(d.By, maxName)))
		}
		return fmt.Sprintf("Retested (%d of %d): wait for the result", d.Used, max(d.Used, c.Policy.MaxPerJob))
	case retest.Delayed:
		return "Wait: it will be retested after " + d.At.UTC().Format("15:04 UTC")
	case retest.TakesTurn, retest.AwaitsVerdict, retest.AwaitsRun, retest.Releasing:
		return "Wait: " + c.because(d)
	case retest.Outage:
		return "Wait: " + c.because(d) + ", and will be made once it is over"
	case retest.NeedsPush:
		return "Not retested: " + c.because(d)
	case retest.NoMeans, retest.Refused:
		return "Not retested: " + c.because(d) + ". Rerun it from its page, or push"
	case retest.Paused, retest.Draft, retest.Unprofitable:
		return fmt.Sprintf("Not retested: %s. Comment %s to run it again", c.because(d), ask)
	}
	return fmt.Sprintf("Not retested: %s. Push, or ask a maintainer for %s", c.because(d), ask)
}

// because gives the reason for a decision as a clause of Markdown.
func (c Comment) because(d retest.Decision) string {
	blocker := cellCode(clip.Ellipsis(d.Blocker, maxName))
	switch d.Reason {
	case retest.Now, retest.Done:
		return "this run has been retested"
	case retest.Delayed:
		return "its next retest is due at " + d.At.UTC().Format("15:04 UTC")
	case retest.Refused:
		return "GitHub refused the rerun"
	case retest.NoMeans:
		return "there is no safe way to start this job alone"
	case retest.Disabled:
		return "automatic retests are off in this repository"
	case retest.Unread:
		return "a rule file cannot be read"
	case retest.Lost:
		return "the state kept in this comment cannot be read"
	case retest.Paused:
		return "retests are paused"
	case retest.Draft:
		return "the pull request is a draft"
	case retest.JobBudget:
		return "it has used its budget of " + english.Plural(c.Policy.MaxPerJob, "retest", "")
	case retest.CommitBudget:
		return "this commit has used its budget of " + english.Plural(c.Policy.MaxPerCommit, "retest", "")
	case retest.NeedsPush:
		return blocker + " needs a push first"
	case retest.AwaitsVerdict:
		return "its retest follows the verdict on " + blocker
	case retest.AwaitsRun:
		return "it can be retested once the rest of its workflow has ended"
	case retest.Entangled:
		return "that could also rerun " + blocker
	case retest.TakesTurn:
		return "its retest follows the rerun now under way"
	case retest.Outage:
		return "this is an outage that strikes many pull requests, so the retest is held"
	case retest.Releasing:
		return "the outage is over, and held retests are being released in turn"
	case retest.Unprofitable:
		return "retests seldom mend this failure"
	}
	return "neither a rule nor history asks for a retest"
}
