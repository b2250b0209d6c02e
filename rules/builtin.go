package rules

import (
	"bytes"
	"embed"
	"io/fs"
	"path"
	"strings"
	"sync"
)

//go:embed layout/*.yaml packs/*.yaml
var embedded embed.FS

// A library holds, for each embedded file, a function that parses it at most once.
type library map[string]func() *file

var (
	builtIn     = sync.OnceValue(func() library { return newLibrary(func(text []byte) []byte { return text }) })
	builtInBare = sync.OnceValue(func() library { return newLibrary(withoutExamples) })
)

func newLibrary(prepare func(text []byte) []byte) library {
	parsers := library{}
	for _, name := range embeddedNames("*") {
		parsers[name] = sync.OnceValue(func() *file {
			text, _ := embedded.ReadFile(name) // it was just listed
			f := parseFile(builtInForm(), Source{Name: name, Text: prepare(text)})
			for _, r := range f.Rules {
				r.Pack = baseName(name)
			}
			return f
		})
	}
	return parsers
}

// withoutExamples empties the lines of a pack's examples, so that all else keeps
// its position. It relies on the packs' indentation; a test checks the outcome.
func withoutExamples(text []byte) []byte {
	kept, inside := make([]byte, 0, len(text)), false
	for line := range bytes.Lines(text) {
		content := bytes.TrimRight(line, "\r\n")
		inside = string(content) == "    examples:" || inside && (len(content) == 0 || bytes.HasPrefix(content, []byte("      ")))
		if inside {
			line = line[len(content):]
		}
		kept = append(kept, line...)
	}
	return kept
}

// files returns the layout files, then the named packs.
func (l library) files(packs []string) []*file {
	names := embeddedNames("layout")
	for _, pack := range packs {
		names = append(names, "packs/"+pack+".yaml")
	}
	files := make([]*file, len(names))
	var parsing sync.WaitGroup
	for i, name := range names {
		parsing.Go(func() { files[i] = l[name]() })
	}
	parsing.Wait()
	return files
}

func packNames() []string {
	names := embeddedNames("packs")
	for i, name := range names {
		names[i] = baseName(name)
	}
	return names
}

func embeddedNames(dir string) []string {
	names, _ := fs.Glob(embedded, dir+"/*.yaml") // only a malformed pattern fails
	return names
}

func baseName(name string) string { return strings.TrimSuffix(path.Base(name), ".yaml") }
