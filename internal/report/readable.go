package report

import (
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Readable returns Markdown of ours as plain text for a terminal or a job's log: a table's
// rows one below the other, folds open, and neither markers nor links' addresses.
func Readable(markdown string) string {
	source := markdownSource(markdown)
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	var out strings.Builder
	for line := range strings.Lines(source.blocks(document, "\n\n")) {
		out.WriteString(strings.TrimRight(Printable(line), " ") + "\n")
	}
	return out.String()
}

// Unsent shows the Markdown that a dry run would have sent to a path of the API.
func Unsent(path, markdown string) string {
	return "Dry run, not sent to " + Printable(path) + ":\n\n" + hanging("    ", strings.TrimSuffix(Readable(markdown), "\n")) + "\n\n"
}

type markdownSource []byte

var htmlTag = regexp.MustCompile(`<[^>]*>`)

func (s markdownSource) blocks(parent ast.Node, between string) string {
	var blocks []string
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if block := strings.TrimRight(s.block(n), " \n"); block != "" {
			blocks = append(blocks, block)
		}
	}
	return strings.Join(blocks, between)
}

func (s markdownSource) block(n ast.Node) string {
	switch n := n.(type) {
	case *ast.HTMLBlock:
		return strings.TrimSpace(html.UnescapeString(htmlTag.ReplaceAllString(string(n.Lines().Value(s)), "")))
	case *ast.FencedCodeBlock:
		return hanging("    ", string(n.Lines().Value(s)))
	case *ast.List:
		return s.blocks(n, "\n")
	case *ast.ListItem:
		return hanging("- ", s.blocks(n, "\n"))
	case *table.Table:
		return s.blocks(n, "\n\n")
	case *table.TableHeader:
		return ""
	case *table.TableRow:
		return s.tableRow(n)
	}
	return s.inline(n)
}

// tableRow puts each cell after the name of its column.
func (s markdownSource) tableRow(row ast.Node) string {
	var names, cells []string
	width := 0
	for name, cell := row.Parent().FirstChild().FirstChild(), row.FirstChild(); cell != nil; name, cell = name.NextSibling(), cell.NextSibling() {
		names, cells = append(names, s.inline(name)+":"), append(cells, s.inline(cell))
		width = max(width, len(names[len(names)-1]))
	}
	for i, name := range names {
		cells[i] = hanging(name+strings.Repeat(" ", width+1-len(name)), cells[i])
	}
	return strings.Join(cells, "\n")
}

func (s markdownSource) inline(parent ast.Node) string {
	var out strings.Builder
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Text:
			if n.IsRaw() {
				out.Write(n.Value(s))
			} else {
				out.WriteString(html.UnescapeString(string(util.UnescapePunctuations(n.Value(s)))))
			}
			if n.SoftLineBreak() {
				out.WriteString("\n")
			}
		case *ast.RawHTML:
			if string(n.Segments.Value(s)) == "<br>" {
				out.WriteString("\n")
			}
		default:
			out.WriteString(s.inline(n))
		}
	}
	return out.String()
}

// hanging puts a label before text, and as many spaces before each of its later lines.
func hanging(label, text string) string {
	return label + strings.ReplaceAll(text, "\n", "\n"+strings.Repeat(" ", len(label)))
}
