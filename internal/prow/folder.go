package prow

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/sync/errgroup"

	"github.com/citriage/ci-triage/internal/run"
)

// maxFanOut is the most folders that a glob lists one by one at one depth.
// Beyond that, one deep listing is likely to take fewer requests.
const maxFanOut = 100

// A folder is a run's part of a bucket. It lists no more than a glob needs, and
// nothing twice.
type folder struct {
	bucket *bucket
	root   string // ends in a slash

	mu       sync.Mutex
	listings map[listingKey]*listing
	// listed counts entries by listingKey.shallow. The two limits are apart, so
	// that one vast subtree does not hide the files beside it.
	listed map[bool]int
}

type listingKey struct {
	dir     string // empty, or ends in a slash
	shallow bool
}

type listing struct {
	mu      sync.Mutex // held while fetching, so that others wait for the result
	fetched bool
	names   []string // sorted, relative to the run; a folder's ends in a slash
	err     error
}

func newFolder(b *bucket, path string) *folder {
	return &folder{bucket: b, root: path + "/", listings: map[listingKey]*listing{}, listed: map[bool]int{}}
}

func (f *folder) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	return f.bucket.open(ctx, f.root+name)
}

func (f *folder) Glob(ctx context.Context, pattern string) ([]string, error) {
	if !doublestar.ValidatePattern(pattern) {
		return nil, fmt.Errorf("listing %s: %w", pattern, doublestar.ErrBadPattern)
	}
	names, err := f.candidates(ctx, strings.Split(pattern, "/"))
	names = slices.DeleteFunc(names, func(name string) bool {
		return !fs.ValidPath(name) || !doublestar.MatchUnvalidated(pattern, name)
	})
	slices.Sort(names)
	return slices.Compact(names), err
}

// candidates walks down a pattern's segments, and returns names among which are all that match.
func (f *folder) candidates(ctx context.Context, segments []string) ([]string, error) {
	dirs := []string{""}
	for i, segment := range segments {
		switch {
		case strings.Contains(segment, "**"), !doublestar.ValidatePattern(segment): // the latter has a slash in its braces
			return f.listAll(ctx, dirs, false)
		case i == len(segments)-1:
		case !strings.ContainsAny(segment, `*?[{\`):
			if !fs.ValidPath(segment) || segment == "." {
				return nil, nil
			}
			for j := range dirs {
				dirs[j] += segment + "/"
			}
		default:
			entries, err := f.listAll(ctx, dirs, true)
			if err != nil {
				return nil, err
			}
			sofar := strings.Join(segments[:i+1], "/")
			entries = slices.DeleteFunc(entries, func(entry string) bool {
				dir, isDir := strings.CutSuffix(entry, "/")
				return !isDir || !fs.ValidPath(dir) || !doublestar.MatchUnvalidated(sofar, dir)
			})
			if len(entries) > maxFanOut {
				return f.listAll(ctx, dirs, false)
			}
			dirs = entries
		}
	}
	return f.listAll(ctx, dirs, true)
}

func (f *folder) listAll(ctx context.Context, dirs []string, shallow bool) ([]string, error) {
	found := make([][]string, len(dirs))
	var group errgroup.Group
	group.SetLimit(parallelReads)
	for i, dir := range dirs {
		group.Go(func() (err error) {
			found[i], err = f.list(ctx, listingKey{dir, shallow})
			return err
		})
	}
	err := group.Wait()
	return slices.Concat(found...), err
}

func (f *folder) list(ctx context.Context, key listingKey) ([]string, error) {
	if names, ok := f.known(key); ok {
		return names, nil
	}
	f.mu.Lock()
	if f.listings[key] == nil {
		f.listings[key] = new(listing)
	}
	l, limit := f.listings[key], run.MaxEntries-f.listed[key.shallow]
	f.mu.Unlock()

	l.mu.Lock()
	defer l.mu.Unlock()
	if l.fetched {
		return l.names, l.err
	}
	keys, err := f.bucket.list(ctx, query{prefix: f.root + key.dir, shallow: key.shallow, limit: limit})
	var names []string
	for _, k := range keys {
		// Some tools store an empty object that is named after its folder.
		if name, ok := strings.CutPrefix(k, f.root); ok && name != key.dir {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	if !mayClear(ctx, err) {
		f.mu.Lock()
		l.fetched, l.names, l.err = true, names, err
		f.listed[key.shallow] += len(keys)
		f.mu.Unlock()
	}
	return names, err
}

// known answers from the listings so far: a deep one of a folder above, or a
// shallow one that shows that there is no such folder.
func (f *folder) known(key listingKey) ([]string, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	whole := func(dir string, shallow bool) ([]string, bool) {
		if l := f.listings[listingKey{dir, shallow}]; l != nil && l.fetched && l.err == nil {
			return l.names, true
		}
		return nil, false
	}
	for above := ""; ; {
		if names, ok := whole(above, false); ok {
			return below(names, key), true
		}
		if above == key.dir {
			return nil, false
		}
		next := key.dir[:len(above)+strings.Index(key.dir[len(above):], "/")+1]
		if names, ok := whole(above, true); ok && !slices.Contains(names, next) {
			return nil, true
		}
		above = next
	}
}

// below cuts one listing out of a deep listing's names.
func below(names []string, key listingKey) []string {
	start, _ := slices.BinarySearch(names, key.dir)
	var found []string
	for _, name := range names[start:] {
		rest, ok := strings.CutPrefix(name, key.dir)
		if !ok {
			break
		}
		if slash := strings.Index(rest, "/"); key.shallow && slash >= 0 {
			name = name[:len(key.dir)+slash+1]
		}
		if rest != "" {
			found = append(found, name)
		}
	}
	return slices.Compact(found)
}
