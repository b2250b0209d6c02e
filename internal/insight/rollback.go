package insight

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/citriage/ci-triage/internal/verdict"
)

const (
	// maxChance is the level of significance. A release has thousands of tests, of
	// which the usual 5% would name dozens by chance.
	maxChance = 0.001
	// minRatio is the size of effect. With enough runs any difference is
	// significant; at twice the rate, the rollback accounts for most of the failures.
	minRatio = 2
)

// A JobShare says in how many of a job's runs something failed.
type JobShare struct {
	Job TestJob
	verdict.Share
}

// CompareRollbacks compares each release in whose rollback jobs something failed, the oldest first.
func CompareRollbacks(shares []JobShare) (all []verdict.RollbackComparison) {
	releases := map[release]verdict.RollbackComparison{}
	for _, s := range shares {
		c := releases[s.Job.release]
		switch s.Job.kind {
		case rollbackJob:
			c.Rollback = c.Rollback.Plus(s.Share)
		case upgradeJob:
			c.Upgrade = c.Upgrade.Plus(s.Share)
		}
		releases[s.Job.release] = c
	}
	for _, release := range slices.SortedFunc(maps.Keys(releases), release.compare) {
		if c := releases[release]; c.Rollback.Failed > 0 {
			c.Release, c.Specific = release.String(), RollbackSpecific(c.Rollback, c.Upgrade)
			all = append(all, c)
		}
	}
	return all
}

// WithRollbacks notes which failures of a verdict belong to rollbacks, and no other history.
func WithRollbacks(v verdict.Verdict, facts verdict.RollbackFacts) verdict.Verdict {
	v.Failures = slices.Clone(v.Failures)
	for i, f := range v.Failures {
		if c := facts.Specific(f); c != nil {
			v.Failures[i].History = &verdict.History{Rollback: c}
		}
	}
	return v
}

// RollbackSpecific reports whether something fails far more often in rollback runs
// than in upgrade runs, by more than chance: by Fisher's exact test, one-sided.
func RollbackSpecific(rollback, upgrade verdict.Share) bool {
	return rollback.Failed*upgrade.Runs >= minRatio*upgrade.Failed*rollback.Runs && fisher(rollback, upgrade) < maxChance
}

// fisher returns the chance that a has as many of the failures or more, were a and b alike.
func fisher(a, b verdict.Share) (chance float64) {
	failed := a.Failed + b.Failed
	for k := a.Failed; k <= min(a.Runs, failed); k++ {
		chance += math.Exp(logChoose(a.Runs, k) + logChoose(b.Runs, failed-k) - logChoose(a.Runs+b.Runs, failed))
	}
	return chance
}

func logChoose(n, k int) float64 {
	logFactorial := func(n int) float64 {
		value, _ := math.Lgamma(float64(n + 1))
		return value
	}
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}

// A TestJob is what matters of a job to the records of its tests.
type TestJob struct {
	repository string
	kind       jobKind
	release    release
}

// IsRollback reports whether the job is meant to turn back.
func (j TestJob) IsRollback() bool { return j.kind == rollbackJob }

// IsComparedWith reports whether the job is a rollback or an upgrade job of another's release.
func (j TestJob) IsComparedWith(other TestJob) bool {
	return j.kind != otherJob && j.release == other.release
}

type jobKind int

const (
	otherJob jobKind = iota
	upgradeJob
	rollbackJob
)

// A release is a major and a minor version. The zero value is none.
type release struct{ major, minor int }

func (r release) compare(s release) int { return cmp.Or(r.major-s.major, r.minor-s.minor) }

func (r release) String() string {
	if r == (release{}) {
		return ""
	}
	return fmt.Sprintf("%d.%d", r.major, r.minor)
}

var releaseNumber = regexp.MustCompile(`(\d{1,4})\.(\d{1,4})(?:\.\d+)*`)

// NewTestJob classifies a job. turnsBack says that one of its verdicts was of a
// rollback run. Its release is the latest that its name has.
func NewTestJob(repository, name string, turnsBack bool) TestJob {
	has := func(word string) bool { return strings.Contains(strings.ToLower(name), word) }
	job := TestJob{repository: repository}
	switch {
	// A real upgrade job can turn back once, so the verdict alone does not make a rollback job.
	case has("downgrade"), has("rollback") && (has("upgrade") || turnsBack):
		job.kind = rollbackJob
	case has("upgrade"):
		job.kind = upgradeJob
	default:
		return job
	}
	job.release = latestRelease(name)
	return job
}

// latestRelease returns the latest that a text names.
func latestRelease(text string) (latest release) {
	for _, m := range releaseNumber.FindAllStringSubmatch(text, -1) {
		major, _ := strconv.Atoi(m[1])
		minor, _ := strconv.Atoi(m[2])
		if named := (release{major, minor}); named.compare(latest) > 0 {
			latest = named
		}
	}
	return latest
}
