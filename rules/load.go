package rules

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/strictyaml"
)

// MaxFileBytes is the size past which a rule file is refused.
const MaxFileBytes = strictyaml.MaxBytes

// A Source is a rule file as it was saved, in UTF-8 or UTF-16.
type Source struct {
	Name string // for positions
	Text []byte
	// Repository marks a repository's own file, which can lower the retest
	// budgets of the files before it and cannot raise them.
	Repository bool
	// Shared marks an operator's file, whose rules are the same in every repository.
	Shared bool
}

// Load layers rule files, in order, over the built-in packs. Any error is of
// type Problems, and holds no warnings. Load is safe for concurrent use.
func Load(sources ...Source) (*Set, error) { return loadOver(builtIn(), sources) }

// LoadWithoutExamples is Load for a program that must start quickly. The built-in
// rules come without their examples, which are most of the packs' text.
func LoadWithoutExamples(sources ...Source) (*Set, error) { return loadOver(builtInBare(), sources) }

func loadOver(base library, sources []Source) (*Set, error) {
	set, files := load(base, sources)
	if set == nil {
		return nil, slices.DeleteFunc(problemsOf(files), func(p Problem) bool { return p.Warning })
	}
	return set, nil
}

// Check is Load for a file's author: it also warns of likely mistakes in the
// last source, such as a rule that has expired by now. The set is nil if any
// problem is more than a warning.
func Check(now time.Time, sources ...Source) (*Set, Problems) {
	set, files := load(builtIn(), sources)
	if len(sources) > 0 {
		last := len(files) - 1
		for _, f := range files[len(files)-len(sources) : last] {
			f.problems = slices.DeleteFunc(f.problems, func(p Problem) bool { return p.Warning })
		}
		files[last].lint(now, files[:last])
	}
	return set, problemsOf(files)
}

// load returns the layers, of which the sources are the last, and their set if
// none has an error. Built-in layers are shared and must not be changed.
func load(base library, sources []Source) (*Set, []*file) {
	var own []*file
	packs := packNames()
	for _, source := range sources {
		f := parseFile(userForm(), source)
		own = append(own, f)
		if f.Packs != nil {
			packs = slices.DeleteFunc(packNames(), func(name string) bool { return !slices.Contains(f.Packs, packName(name)) })
		}
	}
	files := append(base.files(packs), own...)
	if slices.ContainsFunc(files, (*file).failed) {
		return nil, files
	}

	set := &Set{Rules: liveRules(files), Policy: defaultPolicy()}
	for _, f := range files {
		set.Policy.apply(f)
		appendFields(&set.Layout, &f.Layout)
	}
	return set, files
}

// liveRules returns the rules that no later layer replaces, and that neither
// their own layer nor a later one disables.
func liveRules(files []*file) []*Rule {
	var live []*Rule
	gone := map[string]bool{}
	for _, f := range slices.Backward(files) {
		for _, ref := range f.Disable {
			gone[ref.id] = true
		}
		for _, r := range slices.Backward(f.Rules) {
			if !gone[r.ID] {
				live = append(live, r)
			}
			gone[r.ID] = true
		}
	}
	slices.Reverse(live)
	return live
}

// appendFields adds to each list of a layout, so that a new kind of list needs
// only its declaration.
func appendFields(layout, more *Layout) {
	to, from := reflect.ValueOf(layout).Elem(), reflect.ValueOf(more).Elem()
	for i := range to.NumField() {
		to.Field(i).Set(reflect.AppendSlice(to.Field(i), from.Field(i)))
	}
}

func problemsOf(files []*file) Problems {
	var all Problems
	for _, f := range files {
		all = append(all, f.problems.In(f.source)...)
	}
	return all
}

func parseFile(form *strictyaml.Form, source Source) *file {
	f := &file{source: source}
	for _, p := range form.Decode(source.Name, source.Text, f) {
		f.problems = append(f.problems, Problem{Position: Position(p.Position), Warning: p.Warning, Message: p.Message})
	}
	for _, r := range f.Rules {
		r.Shared = source.Shared
	}
	return f
}

func (f *file) failed() bool {
	return slices.ContainsFunc(f.problems, func(p Problem) bool { return !p.Warning })
}

func (f *file) warnf(at Position, format string, args ...any) {
	f.problems = append(f.problems, Problem{Position: at, Warning: true, Message: fmt.Sprintf(format, args...)})
}
