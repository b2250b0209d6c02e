// Package owner suggests who might look after a failure.
package owner

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hmarr/codeowners"
	"go.yaml.in/yaml/v4"

	"github.com/citriage/ci-triage/internal/verdict"
)

const (
	maxSuggested = 3
	maxDepth     = 6 // directories in which OWNERS is sought
)

// A Suggestion is a possible owner. Both fields are a stranger's text.
type Suggestion struct {
	Name string `json:"name"`
	From string `json:"from"` // "the test's name", or a file
}

func (s Suggestion) String() string { return s.Name + ", by " + s.From }

// Files reads a file of the repository. It returns nil for one that it cannot.
type Files func(path string) []byte

// Suggest returns the likely owners of a failure, the most particular first. files may be nil.
func Suggest(f verdict.Failure, files Files) []Suggestion {
	var all []Suggestion
	for _, tag := range []*regexp.Regexp{component, sig} {
		for _, m := range tag.FindAllStringSubmatch(f.Name, -1) {
			all = append(all, Suggestion{strings.TrimSpace(m[1]), "the test's name"})
		}
	}
	if file := f.Location.File; files != nil && file != "" && !strings.HasPrefix(path.Clean(file), "..") {
		all = slices.Concat(all, byOwners(file, files), byCodeowners(file, files))
	}
	all = slices.Compact(all)
	return all[:min(len(all), maxSuggested)]
}

var (
	component = regexp.MustCompile(`\[(?:(?i:jira):|bz-)"?([^]"]+)"?]`)
	sig       = regexp.MustCompile(`\[(sig-[\w-]+)]`)
)

// byOwners names the approvers in the nearest OWNERS file that has any.
func byOwners(file string, files Files) []Suggestion {
	dir := file
	for range maxDepth {
		dir = path.Dir(dir)
		var owners struct{ Approvers []string }
		if name := path.Join(dir, "OWNERS"); yaml.Unmarshal(files(name), &owners) == nil && len(owners.Approvers) > 0 {
			return []Suggestion{{strings.Join(owners.Approvers[:min(len(owners.Approvers), maxSuggested)], ", "), name}}
		}
		if dir == "." {
			break
		}
	}
	return nil
}

// byCodeowners reads the first CODEOWNERS file that GitHub would.
func byCodeowners(file string, files Files) []Suggestion {
	for _, name := range []string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"} {
		text := files(name)
		if text == nil {
			continue
		}
		var match *codeowners.Rule
		for line := range bytes.Lines(text) { // one by one, as GitHub skips a line that it cannot read
			if rules, err := codeowners.ParseFile(bytes.NewReader(line)); err == nil {
				if rule, _ := rules.Match(file); rule != nil {
					match = rule
				}
			}
		}
		if match == nil || len(match.Owners) == 0 {
			return nil
		}
		var names []string
		for _, o := range match.Owners[:min(len(match.Owners), maxSuggested)] {
			names = append(names, o.Value)
		}
		return []Suggestion{{strings.Join(names, ", "), name}}
	}
	return nil
}
