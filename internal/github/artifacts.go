package github

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"sync"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	gogithub "github.com/google/go-github/v50/github"

	"github.com/citriage/ci-triage/internal/run"
)

// Limits on the artifacts downloaded for one job. A zip file is read from its
// end, so each is kept in a temporary file, and each costs a call.
const (
	maxArtifactBytes = 512 << 20 // all together, as stored
	maxArtifacts     = 20
	// maxUnnamedBytes is the most that one artifact may weigh for a pattern
	// that would look into an artifact of any name.
	maxUnnamedBytes = 32 << 20
)

// An artifact is an upload of a workflow run.
type artifact struct {
	id      int64
	name    string
	size    int64
	expired bool
	created time.Time
}

func newArtifact(a *gogithub.Artifact) artifact {
	return artifact{a.GetID(), a.GetName(), a.GetSizeInBytes(), a.GetExpired(), a.GetCreatedAt().Time}
}

func (a artifact) dir() string { return artifactsDir + a.name }

// artifacts are the uploads of one job, fetched on demand.
type artifacts struct {
	repo    *Repo
	run     WorkflowRun
	job     Job
	attempt []Job
	uploads *uploadList

	mu       sync.Mutex
	all      []artifact // of the whole run
	receipts *receipts
	unpacked map[int64]*bundle
	bytes    int64
}

func (a *artifacts) glob(ctx context.Context, pattern string) ([]string, error) {
	if !reaches(pattern, strings.TrimSuffix(artifactsDir, "/")) {
		return nil, nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if err := a.list(ctx); err != nil {
		return nil, err
	}
	var names []string
	var errs error
	for _, upload := range a.all {
		found, err := a.globIn(ctx, upload, pattern)
		names, errs = append(names, found...), errors.Join(errs, err)
		if errors.Is(err, run.ErrUnavailable) {
			break
		}
	}
	return names, errs
}

func (a *artifacts) globIn(ctx context.Context, upload artifact, pattern string) ([]string, error) {
	match := func(name string) bool { return doublestar.MatchUnvalidated(pattern, name) }
	// A pattern that takes everything gets the entries, and not the archive as well.
	wantsZip := match(upload.dir()+".zip") && !match(upload.dir()+"/any")
	named := wantsZip || match(upload.dir()) && !match(artifactsDir+"any") || !reaches(pattern, artifactsDir+"any")
	if !wantsZip && !match(upload.dir()) && !reaches(pattern, upload.dir()) ||
		!named && (upload.expired || upload.size > maxUnnamedBytes) {
		return nil, nil
	}
	bundle, err := a.fetch(ctx, upload)
	if bundle == nil {
		return nil, err
	}
	var names []string
	if wantsZip && bundle.entries != nil {
		names = append(names, upload.dir()+".zip")
	}
	for _, name := range bundle.names(upload.dir()) {
		if match(name) {
			names = append(names, name)
		}
	}
	return names, nil
}

// reaches reports whether pattern could match something below dir.
func reaches(pattern, dir string) bool {
	for name := range strings.SplitSeq(dir, "/") {
		part, rest, more := strings.Cut(pattern, "/")
		if strings.Contains(part, "**") || strings.Count(part, "{") != strings.Count(part, "}") {
			return true
		}
		if !more || !doublestar.MatchUnvalidated(part, name) {
			return false
		}
		pattern = rest
	}
	return true
}

func (a *artifacts) open(ctx context.Context, name string) (io.ReadCloser, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if strings.HasPrefix(name, artifactsDir) {
		if err := a.list(ctx); err != nil {
			return nil, err
		}
	}
	for _, upload := range a.all {
		rest, ok := strings.CutPrefix(name, upload.dir())
		if !ok || rest != "" && rest != ".zip" && rest[0] != '/' {
			continue
		}
		bundle, err := a.fetch(ctx, upload)
		if err != nil {
			return nil, err
		}
		if bundle != nil {
			return bundle.open(rest)
		}
	}
	return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
}

func (a *artifacts) list(ctx context.Context) (err error) {
	if a.unpacked == nil {
		a.unpacked = map[int64]*bundle{}
	}
	a.all, err = a.uploads.get(ctx)
	return err
}

// An uploadList is the artifacts of a workflow run, listed once.
type uploadList struct {
	repo *Repo
	run  int64

	mu     sync.Mutex
	listed bool
	all    []artifact
}

func (u *uploadList) get(ctx context.Context) ([]artifact, error) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.listed {
		return u.all, nil
	}
	var all []artifact
	err := list(ctx, u.repo, get("/actions/runs/{id}/artifacts", u.run), func(page gogithub.ArtifactList) bool {
		all = appendConverted(all, page.Artifacts, newArtifact)
		return true
	})
	if err != nil && !errors.Is(err, ErrNotFound) {
		return nil, fmt.Errorf("listing artifacts: %w", err)
	}
	u.all, u.listed = all, true
	return all, nil
}

// fetch returns an artifact's content, or nil if this job did not upload it.
func (a *artifacts) fetch(ctx context.Context, upload artifact) (*bundle, error) {
	content := a.unpacked[upload.id]
	if content == nil {
		if ours, err := a.owns(ctx, upload); !ours {
			return nil, err
		}
		var err error
		if content, err = a.download(ctx, upload); err != nil {
			err = fmt.Errorf("reading artifact %q: %w", upload.name, err)
			if errors.Is(err, run.ErrUnavailable) {
				return nil, err
			}
			content = &bundle{err: err}
		}
		a.unpacked[upload.id] = content
	}
	if content.err != nil {
		return nil, content.err
	}
	return content, nil
}

func (a *artifacts) download(ctx context.Context, upload artifact) (*bundle, error) {
	room := maxArtifactBytes - a.bytes
	switch {
	case upload.expired:
		return nil, errors.New("it has expired")
	case len(a.unpacked) >= maxArtifacts:
		return nil, fmt.Errorf("only %d artifacts of a job are read", maxArtifacts)
	case upload.size > room:
		return nil, tooLarge(upload.size, room)
	}
	body, err := a.repo.download(ctx, get("/actions/artifacts/{id}/zip", upload.id))
	if err != nil {
		return nil, err
	}
	defer body.Close()
	content, err := newBundle(body, room)
	if err != nil {
		return nil, err
	}
	a.bytes += content.size
	return content, nil
}

func (a *artifacts) close() error {
	a.mu.Lock()
	defer a.mu.Unlock()
	var errs error
	for _, content := range a.unpacked {
		if content.err == nil {
			errs = errors.Join(errs, content.close())
		}
	}
	clear(a.unpacked)
	a.bytes = 0
	return errs
}
