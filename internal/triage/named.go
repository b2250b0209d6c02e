package triage

import (
	"context"
	"slices"

	"github.com/citriage/ci-triage/internal/scan"
)

// A source is a group of files that is read in one go. Each is fetched only for
// the rules that the sources before it have left open.
type source int

const (
	ownFiles source = iota
	namedFiles
	archives
	allRead
)

func (n *node) source() source {
	switch {
	case n.op != opLine:
		return ownFiles
	case n.archive != "":
		return archives
	case len(n.files) > 0:
		return namedFiles
	}
	return ownFiles
}

// globs returns the globs of the artifacts that a leaf needs.
func (n *node) globs() []string {
	if n.archive != "" {
		return []string{n.archive}
	}
	return n.files
}

// readNamed reads the pending source.
func (a *analysis) readNamed(ctx context.Context) error {
	wanted := a.wantedLeaves()
	var globs []string
	for _, n := range wanted {
		globs = append(globs, n.globs()...)
	}
	names, failed := a.list(ctx, globs)
	a.cut(func(n *node) bool {
		return slices.ContainsFunc(n.globs(), func(g string) bool { return slices.Contains(failed, g) })
	})

	var tasks []func() error
	firstRank := len(a.run.Logs) + len(a.read)
	for i, name := range names {
		switch {
		case a.pending == archives:
			tasks = append(tasks, func() error { return a.readArchive(ctx, name, firstRank+i, wanted) })
		case !slices.ContainsFunc(a.logs, func(l *jobLog) bool { return l.Name == name }):
			tasks = append(tasks, func() error { return a.readFile(ctx, name, firstRank+i) })
		}
	}
	return inParallel(tasks...)
}

// wantedLeaves returns the conditions on the pending source, of the rules that
// may yet hold.
func (a *analysis) wantedLeaves() []*node {
	var wanted []*node
	for _, r := range a.rules {
		leaves := slices.DeleteFunc(slices.Clone(r.leaves), func(n *node) bool { return n.source() != a.pending })
		if len(leaves) == 0 {
			continue
		}
		if r == a.focus && a.pending == namedFiles || slices.Contains(a.applicable, r) && a.mayHold(r) {
			wanted = append(wanted, leaves...)
		} else {
			for _, n := range leaves {
				a.totals.slots[n.slot].skipped = true
			}
		}
	}
	return wanted
}

func (a *analysis) mayHold(r *rule) bool {
	return slices.ContainsFunc(a.subjects(), func(f *failure) bool { return a.evaluate(r.match, f).truth != no })
}

func (a *analysis) readFile(ctx context.Context, name string, rank int) error {
	t := a.newTally(fileName{name: name})
	defer a.count(t, rank)
	content := a.open(ctx, t)
	if content == nil {
		return nil
	}
	defer content.Close()
	return a.scan(ctx, scan.Open(content, &a.budget), t, nil)
}

func (a *analysis) readArchive(ctx context.Context, archive string, rank int, wanted []*node) error {
	content, err := a.run.Files.Open(ctx, archive)
	if err == nil {
		defer content.Close()
		a.noteRead(archive)
		want := func(name string) bool {
			return slices.ContainsFunc(wanted, func(n *node) bool { return n.reads(fileName{name: name, archive: archive}) })
		}
		err = scan.Walk(ctx, content, &a.budget, want, func(name string, in *scan.Input) error {
			t := a.newTally(fileName{name: name, archive: archive})
			defer a.count(t, rank)
			return a.scan(ctx, in, t, nil)
		})
	}
	if err != nil {
		a.trouble(archive, err)
		a.cut(func(n *node) bool { return n.archive != "" && globMatches(n.archive, archive) })
	}
	return ctx.Err()
}
