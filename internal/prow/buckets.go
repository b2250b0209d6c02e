package prow

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/citriage/ci-triage/internal/run"
)

// ErrNotAllowed marks a location that is outside the allowed buckets.
var ErrNotAllowed = errors.New("not in an allowed bucket")

// Buckets reads runs from the buckets that it was given, and from no other. It
// is safe for concurrent use.
//
// Its errors wrap run.ErrUnavailable if trying later may help, fs.ErrNotExist
// for a missing bucket or object, and fs.ErrPermission if access is denied.
type Buckets struct {
	allowed []Location
	getenv  func(string) string
	stall   time.Duration

	mu     sync.Mutex
	opened map[string]*bucket
}

// NewBuckets returns a reader of the allowed buckets, each gs://NAME or
// s3://NAME with an optional path prefix. It connects on first use, with the
// endpoints and credentials that getenv gives, and anonymously by default.
func NewBuckets(allowed []string, getenv func(string) string) (*Buckets, error) {
	b := &Buckets{getenv: getenv, stall: stallTimeout, opened: map[string]*bucket{}}
	for _, address := range allowed {
		l, err := ParseFolder(address)
		if err != nil || !strings.HasPrefix(address, l.Bucket) {
			return nil, fmt.Errorf("bucket %q is not of the form gs://NAME or s3://NAME, with an optional /PREFIX", address)
		}
		b.allowed = append(b.allowed, l)
	}
	return b, nil
}

// Allows reports whether l may be read.
func (b *Buckets) Allows(l Location) bool {
	return fs.ValidPath(l.Path) && slices.ContainsFunc(b.allowed, func(a Location) bool {
		return a.Bucket == l.Bucket && (a.Path == "" || strings.HasPrefix(l.Path+"/", a.Path+"/"))
	})
}

// folder is the only way to a bucket, so that nothing bypasses the allow-list.
func (b *Buckets) folder(ctx context.Context, l Location) (*folder, error) {
	if !b.Allows(l) {
		return nil, fmt.Errorf("%s is %w", l.ID(), ErrNotAllowed)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.opened[l.Bucket] == nil {
		// The connection outlives this call, and refreshes its credentials later.
		opened, err := connect(context.WithoutCancel(ctx), l.Bucket, b.getenv)
		if err != nil {
			return nil, fmt.Errorf("connecting to %s: %w", l.Bucket, err)
		}
		b.opened[l.Bucket] = &bucket{blob: opened, name: l.Bucket, stall: b.stall}
	}
	return newFolder(b.opened[l.Bucket], l.Path), nil
}

// Open reads a run's metadata and finds its logs; their content is fetched only
// when it is read. A run of which nothing has arrived yet is Empty, not an error.
func (b *Buckets) Open(ctx context.Context, l Location) (*Run, error) {
	if l.Kind != "" && l.Build == "" {
		return nil, fmt.Errorf("%s is a job, not one of its runs", l.ID())
	}
	if l.Kind == Index {
		var err error
		if l, err = b.follow(ctx, l); err != nil {
			return nil, err
		}
	}
	files, err := b.folder(ctx, l)
	if err != nil {
		return nil, err
	}
	r, _, err := read(ctx, files)
	if err != nil {
		return nil, err
	}
	r.place(l)
	return r, nil
}

// follow returns the presubmit that an Index entry points to.
func (b *Buckets) follow(ctx context.Context, entry Location) (Location, error) {
	files, err := b.folder(ctx, entry.JobLocation())
	if err != nil {
		return Location{}, err
	}
	text, err := readSmall(ctx, files, entry.Build+".txt")
	if err != nil {
		return Location{}, err
	}
	l, err := ParseURL(string(text))
	if err != nil || l.Kind == Index || l.Job != entry.Job || l.Build != entry.Build {
		return Location{}, fmt.Errorf("%s.txt does not point to a run of that job and build", entry.ID())
	}
	l.deck, l.gcsweb = entry.deck, entry.gcsweb
	return l, nil
}

// snowflakeDigits is the length of the build ids that Prow has generated since
// 2018. They cannot grow longer, so among them text order is number order.
const snowflakeDigits = 19

// Builds returns a job's last n runs, newest first, some of which may not have
// finished. If after is not empty, only later builds count. The job may also be
// given by one of its runs.
func (b *Buckets) Builds(ctx context.Context, job Location, n int, after string) ([]Location, error) {
	job = job.JobLocation()
	files, err := b.folder(ctx, job)
	if err != nil {
		return nil, err
	}
	q := query{prefix: files.root, shallow: true, limit: run.MaxEntries}
	if len(after) == snowflakeDigits {
		q.from = files.root + after
	}
	entries, err := files.bucket.list(ctx, q)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, entry := range entries {
		id, isFolder := job.buildIn(path.Base(entry)), strings.HasSuffix(entry, "/")
		if isFolder != (job.Kind == Index) && buildID.MatchString(id) && CompareBuilds(id, after) > 0 {
			ids = append(ids, id)
		}
	}
	slices.SortFunc(ids, func(a, b string) int { return CompareBuilds(b, a) })
	var builds []Location
	for _, id := range ids[:min(max(n, 0), len(ids))] {
		builds = append(builds, job.build(id))
	}
	return builds, nil
}
