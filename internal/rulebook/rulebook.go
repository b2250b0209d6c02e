// Package rulebook keeps the rules in force for each repository: the built-in
// packs, the operator's file and the repository's own. An edit takes effect at
// once. A broken one leaves the last good rules in force, and is reported.
package rulebook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/triage"
	"github.com/citriage/ci-triage/rules"
)

// An Edition is the rules in force for a repository at one moment.
type Edition struct {
	Judge  *triage.Judge
	Policy rules.Policy
	// AsksStatus says that a rule which is not built in looks at a job's status text.
	AsksStatus bool
	// Problems name the file and line of whatever could not be read. If there
	// are any, Judge and Policy come from the last good files.
	Problems []string
	// Digest differs between editions of different files.
	Digest string
	// Base is the operator's file, on which a repository's is layered.
	Base []rules.Source
}

// A Book hands out editions. It is safe for concurrent use.
type Book struct {
	path     string
	now      func() time.Time
	compiled *cache

	mu       sync.Mutex
	operator []rules.Source // the last good file, if there is one
	repos    map[string]*repoFile
}

// Open returns a book over the operator's file at path, or over the packs alone
// if path is empty. Unlike a later edit, a file that is broken now is an error.
func Open(path string, masker quote.Masker, now func() time.Time) (*Book, error) {
	b := &Book{path: path, now: now, compiled: &cache{masker: masker}, repos: map[string]*repoFile{}}
	if _, err := b.reload(); err != nil {
		return nil, err
	}
	return b, nil
}

// Operator returns the rules for runs that belong to no repository of ours.
func (b *Book) Operator() Edition {
	base, problem := b.reload()
	edition, _ := b.compiled.edition(base) // it loaded before
	edition.Base, edition.Problems = base, describe(problem)
	return edition
}

// For returns a repository's rules, as they were at since or later.
func (b *Book) For(ctx context.Context, repo Repo, since time.Time) (Edition, error) {
	operator := b.Operator()
	file := b.file(repo.Name())
	file.mu.Lock()
	defer file.mu.Unlock()
	if err := file.refresh(ctx, repo, since, b.now()); err != nil {
		return Edition{}, err
	}
	layered := func(own []rules.Source) (Edition, error) {
		return b.compiled.edition(append(operator.Base[:len(operator.Base):len(operator.Base)], own...))
	}
	edition, problem := Edition{}, file.unreadable
	if problem == nil {
		edition, problem = layered(file.current)
	}
	if problem == nil {
		file.good = file.current
	} else if earlier, err := layered(file.good); err == nil {
		edition = earlier
	} else {
		edition = operator
	}
	file.broken.Store(problem != nil)
	file.digest.Store(&edition.Digest)
	edition.Base, edition.Problems = operator.Base, append(operator.Problems, describe(problem)...)
	return edition, nil
}

// Digest returns that of the edition which For last gave for a repository, or "". For the empty name it is the operator's.
func (b *Book) Digest(repo string) string {
	if repo == "" {
		return b.Operator().Digest
	}
	return *cmp.Or(b.file(repo).digest.Load(), new(string))
}

// BrokenRepos counts the repositories whose file could not be read when it was last needed.
func (b *Book) BrokenRepos() (n int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, file := range b.repos {
		if file.broken.Load() {
			n++
		}
	}
	return n
}

func (b *Book) file(repo string) *repoFile {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.repos[repo] == nil {
		b.repos[repo] = &repoFile{}
	}
	return b.repos[repo]
}

// reload returns the operator's last good file, and what is wrong with the
// present one. Reading by path each time follows a ConfigMap's symbolic links,
// which watching the file would not.
func (b *Book) reload() ([]rules.Source, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	sources, err := ReadFile(b.path)
	for i := range sources {
		sources[i].Shared = true
	}
	if err == nil {
		_, err = b.compiled.edition(sources)
	}
	if err == nil {
		b.operator = sources
	}
	return b.operator, err
}

// ReadFile returns the rule file at path as the one source, or none if path is empty.
func ReadFile(path string) ([]rules.Source, error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("reading rules: %w", err)
	}
	defer func() { _ = file.Close() }() // it was only read
	// One byte more than is allowed, for the loader to refuse.
	text, err := io.ReadAll(io.LimitReader(file, rules.MaxFileBytes+1))
	if err != nil {
		return nil, fmt.Errorf("reading rules: %w", err)
	}
	return []rules.Source{{Name: path, Text: text}}, nil
}

func describe(err error) []string {
	var problems rules.Problems
	switch {
	case err == nil:
		return nil
	case !errors.As(err, &problems):
		return []string{err.Error()}
	}
	var lines []string
	for _, p := range problems {
		lines = append(lines, p.String())
	}
	return lines
}
