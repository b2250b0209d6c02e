// Package docs holds the manual, and a test of the links in all of the repository's Markdown.
package docs

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// A page is what a Markdown file links to, and what can be linked to in it.
type page struct {
	links   []string
	anchors map[string]bool
}

var notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)

func parse(source []byte) page {
	p := page{anchors: map[string]bool{}}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // it never fails
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := node.(type) {
		case *ast.Link:
			p.links = append(p.links, string(n.Destination))
		case *ast.Image:
			p.links = append(p.links, string(n.Destination))
		case *ast.Heading:
			p.addAnchor(string(n.Lines().Value(source)))
		}
		return ast.WalkContinue, nil
	})
	return p
}

// addAnchor names a heading as GitHub does.
func (p page) addAnchor(heading string) {
	stem := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
	anchor := stem
	for n := 1; p.anchors[anchor]; n++ {
		anchor = fmt.Sprintf("%s-%d", stem, n)
	}
	p.anchors[anchor] = true
}

func readPages(root fs.FS) (map[string]page, error) {
	pages := map[string]page{}
	return pages, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (name == ".git" || name == ".ci/tools" || entry.Name() == "testdata"):
			return fs.SkipDir
		case path.Ext(name) != ".md":
			return nil
		}
		source, err := fs.ReadFile(root, name)
		pages[name] = parse(source)
		return err
	})
}

func TestRelativeLinksLeadSomewhere(t *testing.T) {
	root := os.DirFS("..")
	pages, err := readPages(root)
	if err != nil {
		t.Fatal(err)
	}
	if len(pages["README.md"].links) == 0 {
		t.Fatal("found no link in README.md")
	}
	for name, p := range pages {
		for _, link := range p.links {
			to, err := url.Parse(link)
			if err != nil {
				t.Errorf("%s: %v", name, err)
				continue
			}
			if to.IsAbs() {
				continue
			}
			target := name
			if to.Path != "" {
				target = path.Join(path.Dir(name), to.Path)
			}
			if _, err := fs.Stat(root, target); err != nil {
				t.Errorf("%s links to %s, which does not exist", name, link)
			} else if to.Fragment != "" && !pages[target].anchors[to.Fragment] {
				t.Errorf("%s links to %s, which is no heading", name, link)
			}
		}
	}
}
