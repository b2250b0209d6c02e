package rules

import (
	"embed"
	"io/fs"
	"path"
	"strings"
	"sync"
)

//go:embed layout/*.yaml packs/*.yaml
var embedded embed.FS

// builtIn holds, for each embedded file, a function that parses it at most once.
var builtIn = sync.OnceValue(func() map[string]func() *file {
	parsers := map[string]func() *file{}
	for _, name := range embeddedNames("*") {
		parsers[name] = sync.OnceValue(func() *file {
			text, _ := embedded.ReadFile(name) // it was just listed
			f := parseFile(builtInForm(), Source{Name: name, Text: text})
			for _, r := range f.Rules {
				r.Pack = baseName(name)
			}
			return f
		})
	}
	return parsers
})

// builtInFiles returns the layout files, then the named packs.
func builtInFiles(packs []string) []*file {
	names := embeddedNames("layout")
	for _, pack := range packs {
		names = append(names, "packs/"+pack+".yaml")
	}
	files := make([]*file, len(names))
	var parsing sync.WaitGroup
	for i, name := range names {
		parsing.Go(func() { files[i] = builtIn()[name]() })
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
