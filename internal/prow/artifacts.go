package prow

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/sync/errgroup"

	"github.com/citriage/ci-triage/internal/junit"
	"github.com/citriage/ci-triage/internal/run"
)

const (
	// reportNames matches what test runners call their reports.
	reportNames = "{{*[jJnNxX][uU]nit*,TEST-*,test*,*[rR]esult*,*[rR]eport*}.xml," + junit.OtherNames + "}{,.gz}"
	// maxSteps is several times the steps of the longest ci-operator job.
	maxSteps = 500
)

// reportsBelow returns the globs of the reports at any depth in dir.
func reportsBelow(dir string) []string {
	dir = globQuoter.Replace(dir)
	return []string{dir + "/**/" + reportNames, dir + "/**/junit/*.xml", dir + "/**/" + junit.CTRFFolder}
}

// FolderReports returns the globs of the reports in a folder that is not laid out as Prow's.
func FolderReports() []string {
	return []string{"**/{*.xml,*.XML," + junit.OtherNames + "}{,.gz}", "**/" + junit.CTRFFolder}
}

var globQuoter = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`, `{`, `\{`, `}`, `\}`)

// findArtifacts fills in the failed steps, their logs, and the globs of reports.
func (r *Run) findArtifacts(ctx context.Context, top []string) error {
	r.Reports = append(reportsBelow("artifacts"), reportNames)
	if r.Result == run.Passed {
		return nil
	}
	steps, err := findSteps(ctx, r.Files)
	if mayClear(ctx, err) {
		return err
	} else if err != nil {
		r.notice(true, "the job's steps could not all be read: %v", err)
	}
	r.addSteps(steps, err == nil)

	switch hasMetadata := slices.ContainsFunc(top, isMetadata); {
	case r.HasLog:
	case hasMetadata, len(steps) > 0 && len(r.Logs) == 0:
		// Reading it will say that it is missing.
		r.Logs = slices.Insert(r.Logs, 0, run.Log{Name: buildLog})
	case len(steps) == 0:
		return r.takeAsFolder(ctx, top)
	}
	return nil
}

func isMetadata(name string) bool {
	return name == startedFile || name == finishedFile || name == prowJobFile
}

var logName = regexp.MustCompile(`(?i)\.(?:log|txt|out)(?:\.gz)?$`)

// takeAsFolder reads files that Prow did not lay out, or has yet to.
func (r *Run) takeAsFolder(ctx context.Context, top []string) error {
	for _, name := range top {
		if logName.MatchString(name) {
			r.Logs = append(r.Logs, run.Log{Name: name})
		}
	}
	r.Reports = FolderReports()
	if len(r.Logs) > 0 {
		return nil
	}
	all, err := r.Files.Glob(ctx, "**")
	if mayClear(ctx, err) {
		return err
	}
	// The reports in a folder of several runs must not be judged as one run's.
	r.Empty = len(all) == 0 || slices.ContainsFunc(all, func(name string) bool { return path.Base(name) == buildLog })
	isReport := func(name string) bool {
		return slices.ContainsFunc(r.Reports, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
	}
	if r.Empty || !slices.ContainsFunc(all, isReport) {
		r.Logs = []run.Log{{Name: buildLog}}
	}
	return nil
}

// A step is a pod that ci-operator ran, which uploads files as a job does.
type step struct {
	dir    string // artifacts/TEST/STEP, or artifacts/TEST for a test of one container
	log    string // empty if it left none
	result run.Result
	ended  time.Time
}

// name is ci-operator's own for the step, as its log and JUnit have it.
func (s step) name() string {
	return strings.ReplaceAll(strings.TrimPrefix(s.dir, "artifacts/"), "/", "-")
}

func (s step) failed() bool { return s.result == run.Failed || s.result == run.Aborted }

// addSteps records the steps that failed, in the order in which they did.
func (r *Run) addSteps(steps []step, complete bool) {
	slices.SortStableFunc(steps, func(a, b step) int { return a.ended.Compare(b.ended) })
	reports := []string{"artifacts/" + reportNames}
	for _, s := range steps {
		if s.result != run.Passed {
			reports = append(reports, reportsBelow(s.dir)...)
		}
		if s.failed() {
			r.FailedSteps = append(r.FailedSteps, s.name())
			r.Logs = append(r.Logs, run.Log{Name: cmp.Or(s.log, path.Join(s.dir, buildLog)), Step: s.name()})
		}
	}
	// A step that passed did not fail the job, whatever its reports say, and the
	// steps that gather a cluster's state leave thousands of files to list.
	if complete && len(r.FailedSteps) > 0 {
		r.Reports = reports
	}
}

// findSteps returns the steps of a ci-operator job. With an error it returns
// those that it could read.
func findSteps(ctx context.Context, files run.Files) ([]step, error) {
	marks, err := files.Glob(ctx, "artifacts/{junit_operator.xml,ci-operator*}")
	if err == nil && len(marks) == 0 {
		// Probably another kind of job, whose reports may be anywhere. The one
		// listing that finds them also answers the globs below.
		_, err = files.Glob(ctx, reportsBelow("artifacts")[0])
	}
	if mayClear(ctx, err) {
		return nil, err
	}
	var steps []step
	ends := map[string]bool{}
	for _, depth := range []string{"artifacts/*/", "artifacts/*/*/"} {
		names, err := files.Glob(ctx, depth+"{"+finishedFile+","+buildLog+","+buildLog+".gz}")
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			dir := path.Dir(name)
			if len(steps) == 0 || steps[len(steps)-1].dir != dir {
				steps = append(steps, step{dir: dir})
			}
			if last := &steps[len(steps)-1]; path.Base(name) == finishedFile {
				ends[dir] = true
			} else {
				last.log = cmp.Or(last.log, name)
			}
		}
	}
	if len(steps) > maxSteps {
		return nil, fmt.Errorf("there are more than %d", maxSteps)
	}
	return steps, readEnds(ctx, files, steps, ends)
}

// readEnds fills in how the steps ended, for those whose directory is in ends.
func readEnds(ctx context.Context, files run.Files, steps []step, ends map[string]bool) error {
	errs := make([]error, len(steps))
	var group errgroup.Group
	group.SetLimit(parallelReads)
	for i := range steps {
		if s := &steps[i]; ends[s.dir] {
			group.Go(func() error {
				name := path.Join(s.dir, finishedFile)
				end, err := readJSON[finished](ctx, files, name)
				if mayClear(ctx, err) {
					return err
				} else if err != nil {
					errs[i] = fmt.Errorf("%s: %w", name, err)
				}
				s.result, s.ended = end.result(), end.Timestamp.Time
				return nil
			})
		}
	}
	return cmp.Or(group.Wait(), cmp.Or(errs...))
}
