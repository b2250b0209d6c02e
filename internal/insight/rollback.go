package insight

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

const (
	// maxChance is the level of significance. A release has thousands of tests, of
	// which the usual 5% would name dozens by chance.
	maxChance = 0.001
	// minRatio is the size of effect. With enough runs any difference is
	// significant; at twice the rate, the rollback accounts for most of the failures.
	minRatio = 2
)

// A Share says in how many runs something failed.
type Share struct {
	Failed int `json:"failed"`
	Runs   int `json:"runs"`
}

// A RollbackComparison sets one release's rollback jobs beside its upgrade jobs.
type RollbackComparison struct {
	Release  string `json:"release"` // empty if the jobs' names have none
	Rollback Share  `json:"rollback"`
	Upgrade  Share  `json:"upgrade"`
	Specific bool   `json:"specific"`
}

func (c RollbackComparison) String() string {
	return fmt.Sprintf("fails in %d of %d rollback runs, and %d of %d upgrade runs", c.Rollback.Failed, c.Rollback.Runs, c.Upgrade.Failed, c.Upgrade.Runs)
}

// RollbackSpecific reports whether something fails far more often in rollback runs
// than in upgrade runs, by more than chance: by Fisher's exact test, one-sided.
func RollbackSpecific(rollback, upgrade Share) bool {
	return rollback.Failed*upgrade.Runs >= minRatio*upgrade.Failed*rollback.Runs && fisher(rollback, upgrade) < maxChance
}

// fisher returns the chance that a has as many of the failures or more, were a and b alike.
func fisher(a, b Share) (chance float64) {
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
	for _, m := range releaseNumber.FindAllStringSubmatch(name, -1) {
		major, _ := strconv.Atoi(m[1])
		minor, _ := strconv.Atoi(m[2])
		if named := (release{major, minor}); named.compare(job.release) > 0 {
			job.release = named
		}
	}
	return job
}
