// Package location finds the place in the project's source that a failure's
// output points at.
package location

import (
	"cmp"
	"io/fs"
	"path"
	"strings"

	"github.com/citriage/ci-triage/internal/pattern"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

const (
	// maxBelow and maxAbove bound the lines searched on each side of a message.
	maxBelow, maxAbove = 80, 40
	// headingGap is how close above its message a place must be to come first.
	headingGap = 4
	// fileGap is how close below it a file with no line must be.
	fileGap = 8
	// maxLineBytes is how much of a line is searched.
	maxLineBytes = 500
)

// A Finder knows how tools write places. It is safe for concurrent use.
type Finder struct {
	places, above, files, foreign, roots pattern.ScreenedList
}

// NewFinder prepares a layout's locations.
func NewFinder(formats []rules.LocationFormat) *Finder {
	var all rules.LocationFormat
	for _, f := range formats {
		all.Places, all.Above, all.Files = append(all.Places, f.Places...), append(all.Above, f.Above...), append(all.Files, f.Files...)
		all.Foreign, all.Roots = append(all.Foreign, f.Foreign...), append(all.Roots, f.Roots...)
	}
	return &Finder{
		places: pattern.NewScreenedList(all.Places...), above: pattern.NewScreenedList(all.Above...),
		files: pattern.NewScreenedList(all.Files...), foreign: pattern.NewScreenedList(all.Foreign...),
		roots: pattern.NewScreenedList(all.Roots...),
	}
}

// Find returns the project's own place that is nearest to a message: on its
// line, in a heading or traceback just above it, or else in what follows and
// then what precedes it; failing those, a file that it names. The suite of a failed test may be empty.
func (f *Finder) Find(lines []string, message int, suite string) verdict.Location {
	own := func(at int, patterns pattern.ScreenedList) verdict.Location {
		return f.Own(read(lines[at], patterns), suite)
	}
	line := read(lines[message], f.places)
	if found := f.Own(line, suite); found.File != "" {
		return found
	}
	headed := line.File == "" && line.Line > 0
	for at := message - 1; at >= max(0, message-maxAbove) && (headed || message-at <= headingGap); at-- {
		heading := read(lines[at], f.above)
		headed = headed || heading.File != ""
		if found := f.Own(heading, suite); found.File != "" {
			return verdict.Location{File: found.File, Line: cmp.Or(found.Line, line.Line)}
		}
	}
	var first verdict.Location
	class := suite[strings.LastIndexAny(suite, `.\`)+1:]
	for at := message + 1; at < len(lines); at++ {
		near := first.File == "" && at < message+maxBelow
		if !near && (suite == "" || !strings.Contains(lines[at], class)) {
			continue
		}
		found := own(at, f.places)
		if found.File != "" && strings.TrimSuffix(path.Base(found.File), path.Ext(found.File)) == class {
			return found // a frame does not tell the project's helpers from a library, but this file is the test's
		}
		if near {
			first = found
		}
	}
	if first.File != "" {
		return first
	}
	for at := message - 1; at >= max(0, message-maxAbove); at-- {
		if found := own(at, f.places); found.File != "" {
			return found
		}
	}
	for at := message; at < min(len(lines), message+fileGap); at++ {
		if found := own(at, f.files); found.File != "" {
			return found
		}
	}
	return f.Own(read(suite, f.files), "")
}

// read returns the place that a line names, as it is written.
func read(line string, patterns pattern.ScreenedList) verdict.Location {
	line = strings.TrimPrefix(line[:min(len(line), maxLineBytes)], "##[error]")
	groups := patterns.First(line)
	directory := strings.ReplaceAll(groups.Text("package"), ".", "/")
	return verdict.Location{File: directory + groups.Text("file"), Line: groups.Sum("line")}
}

// Own makes a place relative to the repository. It returns nothing for one that
// is a library's, or whose way to the repository is unknown.
func (f *Finder) Own(at verdict.Location, suite string) verdict.Location {
	file := strings.ReplaceAll(at.File, `\`, "/")
	if file == "" || f.foreign.Match(file) {
		return verdict.Location{}
	}
	// Go's tests give a file's name alone, and their suite is its import path.
	if strings.HasSuffix(file, ".go") && !strings.Contains(file, "/") {
		if inRepository, ok := f.withoutRoot(suite + "/" + file); ok {
			file = inRepository
		}
	}
	file, _ = f.withoutRoot(file)
	if file = path.Clean(file); !fs.ValidPath(file) || strings.Contains(file, ":") {
		return verdict.Location{}
	}
	return verdict.Location{File: file, Line: at.Line}
}

func (f *Finder) withoutRoot(file string) (rest string, found bool) {
	for root := range f.roots.Candidates(file) {
		at := root().FindStringSubmatchIndex(file)
		if at == nil || at[0] != 0 {
			continue
		}
		if i := root().SubexpIndex("file"); i > 0 && at[2*i] >= 0 {
			return file[at[2*i]:], true
		}
		return file[at[1]:], true
	}
	return file, false
}
