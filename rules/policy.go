package rules

import (
	"regexp"
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"
)

// Policy says what the bot does on a pull request, with defaults applied.
type Policy struct {
	Comment    CommentMode
	Labels     bool
	IgnoreJobs []Pattern
	Gates      []Pattern // jobs that only sum up others, the common names included
	Retest     RetestPolicy
	// LearnedRetests lets earlier runs earn a failure its retest.
	LearnedRetests bool
	// RetestBranches are globs of the branches whose own runs are retested too.
	RetestBranches []string
	// HealthIssue asks for one issue on the state of branches and flaky tests.
	HealthIssue bool
	// CheckRun asks for a neutral check run, with annotations on the lines that fail.
	CheckRun bool
}

// CommentMode says which failures earn a comment.
type CommentMode string

// The comment modes.
const (
	CommentAlways CommentMode = "always"
	CommentKnown  CommentMode = "known" // only when a rule explains a failure
	CommentNever  CommentMode = "never"
)

// RetestPolicy bounds automatic retests.
type RetestPolicy struct {
	Enabled      bool
	MaxPerJob    int           // on one head commit
	MaxPerCommit int           // all jobs together
	Delay        time.Duration // before each retest of a job but the first
}

// Ignores reports whether the bot is to leave a job alone.
func (p Policy) Ignores(job string) bool { return anyMatches(p.IgnoreJobs, job) }

// IsGate reports whether a job is named like one that only sums up other jobs.
func (p Policy) IsGate(job string) bool { return anyMatches(p.Gates, job) }

// RetestsBranch reports whether failed runs of a branch itself may be retested.
func (p Policy) RetestsBranch(branch string) bool {
	return branch != "" && slices.ContainsFunc(p.RetestBranches, func(glob string) bool { return doublestar.MatchUnvalidated(glob, branch) })
}

func anyMatches(patterns []Pattern, text string) bool {
	return slices.ContainsFunc(patterns, func(p Pattern) bool {
		matched, err := regexp.MatchString(string(p), text)
		return matched && err == nil
	})
}

// CommonGates matches the names that gates commonly have, whole or after the
// last slash: a word that sums up, among none but filler words. Any other, as
// in "quality gate", suggests that the job checks something itself.
const CommonGates Pattern = `(?i)(?:^|/ ?)(?:alls?[-_ ]?(?:green|good|done|clear)|` +
	`(?:` + fillerWords + `[-_ ]+)*` + summingWords + `(?:[-_ ]+(?:` + fillerWords + `|` + summingWords + `))*)$`

const (
	summingWords = `(?:green|pass(?:ed|ing)?|succe(?:ss|ssful|eded)|ok|gate(?:keeper)?|done|completed?|finished|status|results?|conclusion|summary|required)`
	fillerWords  = `(?:alls?|ci|pr|jobs?|checks?|tests?|builds?|workflow|matrix|merge|final|overall|the|are|have|has|did)`
)

func defaultPolicy() Policy {
	return Policy{
		Comment: CommentAlways,
		Labels:  true,
		Gates:   []Pattern{CommonGates},
		Retest:  RetestPolicy{Enabled: true, MaxPerJob: 2, MaxPerCommit: 5, Delay: 10 * time.Minute},

		LearnedRetests: true,
	}
}

// apply lays a file's settings over the policy.
func (p *Policy) apply(f *file) {
	override(&p.Comment, f.Comment)
	override(&p.Labels, f.Labels)
	override(&p.CheckRun, f.CheckRun)
	p.IgnoreJobs = append(p.IgnoreJobs, f.IgnoreJobs...)
	p.Gates = append(p.Gates, f.Gates...)
	override(&p.HealthIssue, f.Health)
	if f.Retest.Branches != nil {
		p.RetestBranches = f.Retest.Branches
	}
	if learned := f.Retest.Learned; learned != nil && *learned && f.source.Repository && !p.LearnedRetests {
		f.warnf(f.Retest.Position, "the operator has set learned: false, which a repository cannot undo; leave learned out")
	} else {
		override(&p.LearnedRetests, learned)
	}

	allowed, r := p.Retest, &p.Retest
	override(&r.Enabled, f.Retest.Enabled)
	override(&r.MaxPerJob, f.Retest.MaxPerJob)
	override(&r.MaxPerCommit, f.Retest.MaxPerCommit)
	override(&r.Delay, f.Retest.Delay)
	if !f.source.Repository {
		return
	}
	asked := *r
	*r = RetestPolicy{
		Enabled:      asked.Enabled && allowed.Enabled,
		MaxPerJob:    min(asked.MaxPerJob, allowed.MaxPerJob),
		MaxPerCommit: min(asked.MaxPerCommit, allowed.MaxPerCommit),
		Delay:        max(asked.Delay, allowed.Delay),
	}
	if *r != asked {
		f.warnf(f.Retest.Position, "a repository can only lower the operator's budgets, which are enabled: %t, max_per_job: %d, max_per_commit: %d and delay: %v; stay within them",
			allowed.Enabled, allowed.MaxPerJob, allowed.MaxPerCommit, allowed.Delay)
	}
}

func override[T any](setting, value *T) {
	if value != nil {
		*setting = *value
	}
}
