package logarchive

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/scan"
)

// An archive has N_JOB.txt for each job, and JOB/N_STEP.txt for each step that
// ran. Either may be absent. JOB/system.txt tells of the wait for a runner.
const (
	systemFile = "system.txt"
	firstStep  = "1_Set up job.txt"
)

var (
	numbered = regexp.MustCompile(`^(-?\d+)_(.+)\.txt$`)
	otherLog = regexp.MustCompile(`(?i)^[^.].*\.(?:log|txt|out)(?:\.gz)?$`)
)

type layout struct {
	jobs   []job
	strays []string // logs at the top that GitHub did not put there
}

type job struct {
	name  string
	log   string // empty if there is none
	dir   string // likewise
	steps []numberedFile
}

type numberedFile struct {
	file, name string
	number     int
}

// numberedFiles returns the logs of jobs or steps in a directory, in order.
func numberedFiles(dir fs.FS, at string) []numberedFile {
	entries, _ := fs.ReadDir(dir, at) // what cannot be listed is no archive, or has no steps
	var files []numberedFile
	for _, e := range entries {
		if m := numbered.FindStringSubmatch(e.Name()); m != nil && !e.IsDir() {
			n, _ := strconv.Atoi(m[1])
			files = append(files, numberedFile{path.Join(at, e.Name()), strings.TrimSpace(m[2]), n})
		}
	}
	slices.SortStableFunc(files, func(a, b numberedFile) int { return cmp.Compare(a.number, b.number) })
	return files
}

func exists(dir fs.FS, name string) bool {
	_, err := fs.Stat(dir, name)
	return err == nil
}

func readLayout(dir fs.FS, name string) layout {
	if exists(dir, firstStep) { // the directory of one job
		return layout{jobs: []job{{name: name, dir: ".", steps: numberedFiles(dir, ".")}}}
	}
	var l layout
	logs := numberedFiles(dir, ".")
	count := map[string]int{}
	for _, f := range logs {
		if f.number >= 0 {
			count[f.name]++
		}
	}
	index := map[string]int{}
	for _, f := range logs {
		if f.number >= 0 || count[f.name] == 0 { // a negative number marks an older copy
			index[f.name] = len(l.jobs)
			l.jobs = append(l.jobs, job{name: f.name, log: f.file})
		}
	}
	entries, _ := fs.ReadDir(dir, ".")
	for _, e := range entries {
		at, name := e.Name(), strings.TrimSpace(e.Name())
		switch i, hasLog := index[name]; {
		case !e.IsDir():
			if otherLog.MatchString(at) && !numbered.MatchString(at) {
				l.strays = append(l.strays, at)
			}
		case count[name] > 1: // whose steps these are is not known
		case hasLog:
			l.jobs[i].dir, l.jobs[i].steps = at, numberedFiles(dir, at)
		case exists(dir, path.Join(at, firstStep)), exists(dir, path.Join(at, systemFile)):
			l.jobs = append(l.jobs, job{name: name, dir: at, steps: numberedFiles(dir, at)})
		}
	}
	return l
}

// fromRunner tells an archive from files that somebody else has numbered, by the
// time with which a runner begins each line.
func (l layout) fromRunner(dir fs.FS) bool {
	return !slices.Contains(l.strays, "build-log.txt") && slices.ContainsFunc(l.jobs, func(j job) bool {
		name := cmp.Or(j.log, path.Join(j.dir, systemFile))
		if j.log == "" && len(j.steps) > 0 {
			name = j.steps[0].file
		}
		file, err := dir.Open(name)
		if err != nil {
			return false
		}
		defer func() { _ = file.Close() }()
		stamp, _ := splitStamp(scan.Open(file, nil).Head())
		return stamp != nil
	})
}

// filesOf returns the archive without the other jobs' files, which no rule
// should take for this job's.
func (l layout) filesOf(j job, dir fs.FS) run.Files {
	return jobFiles{run.FS(dir), func(name string) bool {
		top, _, _ := strings.Cut(name, "/")
		if top == j.log || top == j.dir || j.dir == "." {
			return false
		}
		return numbered.MatchString(top) || slices.ContainsFunc(l.jobs, func(other job) bool { return top == other.dir })
	}}
}

type jobFiles struct {
	run.Files
	foreign func(name string) bool
}

func (f jobFiles) Glob(ctx context.Context, pattern string) ([]string, error) {
	names, err := f.Files.Glob(ctx, pattern)
	return slices.DeleteFunc(names, f.foreign), err
}
