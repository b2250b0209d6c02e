// Package prow reads runs from Prow: their addresses, statuses, metadata and
// artifacts, in a bucket or in a directory.
package prow

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Kind says which part of a bucket's layout a Location is in.
type Kind string

// The kinds of Location.
const (
	Presubmit Kind = "presubmit" // pr-logs/pull/[REPO/]PULL/JOB/BUILD
	Batch     Kind = "batch"     // pr-logs/pull/batch/JOB/BUILD
	Branch    Kind = "branch"    // logs/JOB/BUILD: periodics and postsubmits, which only metadata tells apart
	Index     Kind = "index"     // pr-logs/directory/JOB/BUILD, a pointer to a presubmit that Buckets.Open follows
)

// A Location is the place of a run in a bucket or, if Build is empty, of a job's runs.
type Location struct {
	Bucket string // gs://NAME or s3://NAME
	Path   string // below the bucket, with no slash at either end
	Kind   Kind   // empty for a folder outside Prow's layout
	Job    string
	Build  string // digits
	Pull   int    // set for a Presubmit

	repoPart string // a Presubmit's path segment for its repository; may be empty
	deck     string // the address of Deck or of gcsweb, if the run was named through one
	gcsweb   string
}

// ID is the same for a run however it was announced, except that an Index
// entry has its own until it is opened. ParseURL accepts it.
func (l Location) ID() string { return l.Bucket + "/" + l.Path }

// ParseURL reads the address of a run or a job: a page of Deck or gcsweb, a
// gs:// or s3:// URL, or a storage service's download address. The address of
// a file in a run stands for the run. Nothing is fetched, and the host in the
// address is only ever used in links.
func ParseURL(address string) (Location, error) {
	l, segments, err := splitURL(address)
	if err != nil {
		return Location{}, err
	}
	// The layout starts after the operator's path prefix. The first run found
	// wins, as what follows it are artifacts, which a job may name as it likes.
	for _, whole := range []bool{true, false} {
		for start := range segments {
			if found, ok := l.inLayout(segments, start, whole); ok {
				return found, nil
			}
		}
	}
	return Location{}, fmt.Errorf("%q is %w, which is like logs/JOB/BUILD or pr-logs/pull/ORG_REPO/PULL/JOB/BUILD", address, ErrLayout)
}

// ErrLayout marks a sound bucket address that is not a run's or a job's.
var ErrLayout = errors.New("not in Prow's layout")

// ParseFolder reads the address of any folder in a bucket, such as a copy of a run.
func ParseFolder(address string) (Location, error) {
	l, segments, err := splitURL(address)
	if err != nil {
		return Location{}, err
	}
	for _, segment := range segments {
		if !plainSegment.MatchString(segment) {
			return Location{}, fmt.Errorf("%q has the unexpected path segment %q", address, segment)
		}
	}
	l.Path = strings.Join(segments, "/")
	return l, nil
}

var (
	plainSegment = regexp.MustCompile(`^[\w.+=@~-]+$`)
	buildID      = regexp.MustCompile(`^[0-9]{1,32}$`)
)

// layouts lists the paths of jobs. Capitals stand for a segment's value.
var layouts = []struct {
	kind Kind
	path []string
}{
	{Branch, []string{"logs", "JOB"}},
	{Index, []string{"pr-logs", "directory", "JOB"}},
	{Batch, []string{"pr-logs", "pull", "batch", "JOB"}},
	{Presubmit, []string{"pr-logs", "pull", "PULL", "JOB"}},
	{Presubmit, []string{"pr-logs", "pull", "REPO", "PULL", "JOB"}},
}

// inLayout completes l if a layout begins at segments[start], and leads to a
// run or, unless wantRun is set, ends at a job.
func (l Location) inLayout(segments []string, start int, wantRun bool) (Location, bool) {
	for _, layout := range layouts {
		found, end := l, start+len(layout.path)
		if end > len(segments) || !found.fill(layout.path, segments[start:end]) {
			continue
		}
		found.Kind = layout.kind
		found.Path = strings.Join(segments[:end], "/")
		if !plainSegment.MatchString(strings.Join(segments[:end], "")) {
			continue
		}
		switch rest := segments[end:]; {
		case wantRun && len(rest) > 0 && buildID.MatchString(found.buildIn(rest[0])):
			return found.build(found.buildIn(rest[0])), true
		case !wantRun && (len(rest) == 0 || len(rest) == 1 && rest[0] == "latest-build.txt"):
			return found, true
		}
	}
	return Location{}, false
}

func (l *Location) fill(layout, segments []string) bool {
	for i, segment := range segments {
		switch layout[i] {
		case "JOB":
			l.Job = segment
		case "REPO":
			l.repoPart = segment
		case "PULL":
			l.Pull, _ = strconv.Atoi(segment)
			if l.Pull <= 0 || strconv.Itoa(l.Pull) != segment {
				return false
			}
		default:
			if layout[i] != segment {
				return false
			}
		}
	}
	return true
}

// buildIn returns the build that an entry in a job's folder may stand for.
func (l Location) buildIn(entry string) string {
	if l.Kind == Index {
		return strings.TrimSuffix(entry, ".txt")
	}
	return entry
}

// build returns the place of one of the runs of l, which is a job.
func (l Location) build(id string) Location {
	l.Path, l.Build = l.Path+"/"+id, id
	return l
}

// JobLocation returns the place of l's job, which for a job is l itself.
func (l Location) JobLocation() Location {
	if l.Build != "" {
		l.Path, l.Build = strings.TrimSuffix(l.Path, "/"+l.Build), ""
	}
	return l
}

// BelongsTo reports whether l is a presubmit's path of repo ("org/name") under
// one of Prow's path strategies. defaultRepo is the repository whose paths
// omit it, or empty. No other kind of path names a repository.
//
// Prow gives a_b/c and a/b_c the same path, so a path with more than one reading
// belongs to each, and [Run.Contradicts] tells them apart.
func (l Location) BelongsTo(repo, defaultRepo string) bool {
	org, name, named := strings.Cut(repo, "/")
	defaultOrg, _, _ := strings.Cut(defaultRepo, "/")
	switch {
	case l.Kind != Presubmit || !named:
		return false
	case l.repoPart == "": // the single and legacy strategies
		return strings.EqualFold(repo, defaultRepo)
	case strings.EqualFold(org, defaultOrg) && strings.EqualFold(l.repoPart, name): // legacy
		return true
	}
	return strings.EqualFold(l.repoPart, org+"_"+name)
}

// mayBeAnothers reports whether l, split at its first underscore, is the path of
// a repository other than repo. Few organisations have one in their name, so
// that is the likeliest reading.
func (l Location) mayBeAnothers(repo string) bool {
	return strings.Contains(l.repoPart, "_") && !strings.EqualFold(strings.Replace(l.repoPart, "_", "/", 1), repo)
}

// CompareBuilds orders build ids as numbers, of any length. The empty id comes first.
func CompareBuilds(a, b string) int {
	x, y := strings.TrimLeft(a, "0"), strings.TrimLeft(b, "0")
	return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y), cmp.Compare(a, b))
}
