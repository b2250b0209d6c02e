package rulebook

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/rules"
)

// The names of a repository's rule file. If both exist, the first counts.
const (
	Path      = ".github/ci-triage.yaml"
	ShortPath = ".github/ci-triage.yml"
)

// shortPathMemory is how long a repository with neither file is not asked for
// the rarer name again. Asking each time would double the cost for most.
const shortPathMemory = 10 * time.Minute

// A Repo serves a repository's files. An empty ref is the default branch.
type Repo interface {
	Name() string
	File(ctx context.Context, path, ref string, limit int) ([]byte, error)
}

// A repoFile is what is known of one repository's rule file. No file is no source.
type repoFile struct {
	mu         sync.Mutex
	fetched    time.Time // when the request for current began
	noShort    time.Time // when ShortPath was last found missing
	current    []rules.Source
	good       []rules.Source
	unreadable error // why there is no current
	broken     atomic.Bool
	digest     atomic.Pointer[string]
}

// refresh fetches the file unless that was done after since, so that a burst of
// events shares one request.
func (f *repoFile) refresh(ctx context.Context, repo Repo, since, now time.Time) error {
	if f.fetched.After(since) {
		return nil
	}
	source, err := Fetch(ctx, repo, Path, "")
	if errors.Is(err, github.ErrNotFound) && now.Sub(f.noShort) >= shortPathMemory {
		if source, err = Fetch(ctx, repo, ShortPath, ""); errors.Is(err, github.ErrNotFound) {
			f.noShort = now
		}
	}
	switch {
	case err == nil:
		f.current, f.unreadable, f.noShort = []rules.Source{source}, nil, time.Time{}
	case errors.Is(err, github.ErrNotFound):
		f.current, f.unreadable = nil, nil
	case errors.Is(err, github.ErrTooLarge), errors.Is(err, github.ErrRefused):
		f.current, f.unreadable = nil, err
	default:
		return err
	}
	f.fetched = now
	return nil
}

// Forget makes the next edition for a repository look under both names.
func (b *Book) Forget(repo string) {
	file := b.file(repo)
	file.mu.Lock()
	defer file.mu.Unlock()
	file.fetched, file.noShort = time.Time{}, time.Time{}
}

// Fetch returns a repository's rule file at a ref.
func Fetch(ctx context.Context, repo Repo, path, ref string) (rules.Source, error) {
	text, err := repo.File(ctx, path, ref, rules.MaxFileBytes)
	if err != nil {
		return rules.Source{}, fmt.Errorf("%s: %w", path, err)
	}
	return rules.Source{Name: path, Text: text, Repository: true}, nil
}
