// Package workflow reads a repository's workflow files, and fills in ours.
package workflow

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/citriage/ci-triage/deploy/actions"
	"github.com/citriage/ci-triage/internal/strictyaml"
)

// Dir is where a repository keeps its workflows.
const Dir = ".github/workflows"

// testEvents start the runs that are worth triage. A workflow that others call has no runs of its own.
var testEvents = []string{"pull_request", "pull_request_target", "merge_group", "push", "schedule"}

// A File is one of our workflow files.
type File struct{ Name, Text string }

// Names returns those of the workflows in a repository that test its commits,
// without ours, and an error for each file that cannot be read.
func Names(repository fs.FS) (names []string, unread []error) {
	files, _ := fs.Glob(repository, Dir+"/*.y*ml") // the pattern is valid
	for _, file := range files {
		if _, err := fs.Stat(actions.Files, path.Base(file)); err == nil {
			continue
		}
		name, events, err := read(repository, file)
		if err != nil {
			unread = append(unread, fmt.Errorf("%s: %w", file, err))
		} else if slices.ContainsFunc(events, func(e string) bool { return slices.Contains(testEvents, e) }) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), unread
}

// read returns a workflow's name, which is its path if it has none, and its events.
func read(repository fs.FS, file string) (name string, events []string, err error) {
	raw, err := fs.ReadFile(repository, file)
	if err != nil {
		return "", nil, err
	}
	w := struct {
		Name string
		On   yaml.Node
	}{Name: file}
	if err := yaml.Unmarshal([]byte(strictyaml.Text(raw)), &w); err != nil {
		return "", nil, err
	}
	// It is one event, a list of them, or a mapping with them as its keys.
	events = []string{w.On.Value}
	for _, node := range w.On.Content {
		events = append(events, node.Value)
	}
	return w.Name, events, nil
}

// special are the characters that GitHub reads as a pattern in a workflow's name.
var special = regexp.MustCompile(`[\\*?+\[\]]|^!`)

// Ours returns our workflow files, for the named workflows and the Action at a tag or branch.
func Ours(names []string, ref string) ([]File, error) {
	var quoted []string
	for _, name := range names {
		quoted = append(quoted, strconv.Quote(special.ReplaceAllString(name, `\$0`)))
	}
	fill := strings.NewReplacer("workflows: [CI]", "workflows: ["+strings.Join(quoted, ", ")+"]", "/ci-triage@main", "/ci-triage@"+ref)
	entries, err := actions.Files.ReadDir(".")
	var files []File
	for _, entry := range entries {
		text, err := actions.Files.ReadFile(entry.Name())
		if err != nil {
			return nil, err
		}
		files = append(files, File{path.Join(Dir, entry.Name()), fill.Replace(string(text))})
	}
	return files, err
}
