package run

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
)

// FS serves a file system as a run's artifacts.
func FS(root fs.FS) Files { return fileSystem{root} }

type fileSystem struct{ root fs.FS }

func (f fileSystem) Glob(ctx context.Context, pattern string) ([]string, error) {
	var names []string
	err := doublestar.GlobWalk(f.root, pattern, func(name string, _ fs.DirEntry) error {
		if len(names) == MaxEntries {
			return fmt.Errorf("more than %d files match", MaxEntries)
		}
		names = append(names, name)
		return ctx.Err()
	}, doublestar.WithFilesOnly(), doublestar.WithNoFollow(), doublestar.WithFailOnIOErrors())
	slices.Sort(names)
	if err != nil {
		return names, fmt.Errorf("listing %s: %w", pattern, err)
	}
	return names, nil
}

func (f fileSystem) Open(_ context.Context, name string) (io.ReadCloser, error) {
	return f.root.Open(name)
}

// Unreachable returns artifacts of which none can be listed, and for which opening gives err.
func Unreachable(err error) Files { return unreachable{err} }

type unreachable struct{ err error }

func (unreachable) Glob(context.Context, string) ([]string, error) { return nil, nil }

func (u unreachable) Open(context.Context, string) (io.ReadCloser, error) { return nil, u.err }
