package strictyaml

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Limits on a document. Together they keep the worst file under a second and 256 MB.
const (
	// MaxBytes is the size of a file as saved.
	MaxBytes = 4 << 20
	// maxEntries counts list items and keys before parsing, since each costs the
	// parser some 500 bytes. 10,000 rules with two examples each have 200,000.
	maxEntries = 300_000
	// maxNesting leaves room for the deepest conditions, at two levels each.
	maxNesting = 100
	// With every alias replaced by its anchor's value:
	maxExpandedNodes = 2 * maxEntries
	maxExpandedBytes = 2 * MaxBytes
	// maxReparsedBytes bounds the search for further syntax errors.
	maxReparsedBytes = 1 << 20
)

var errNesting = fmt.Errorf("nested more than %d levels deep; flatten it (conditions may be 32 deep)", maxNesting)

// parse returns a file's root node, or nil if it is empty or unusable.
func (r *report) parse(raw []byte) *yaml.Node {
	if len(raw) > MaxBytes {
		r.add(1, 1, false, fmt.Sprintf("the file is larger than the limit of %d MB; shorten it, starting with long examples", MaxBytes>>20))
		return nil
	}
	text := withoutDirective(Text(raw))
	if r.checkCharacters(text); r.errors > 0 {
		return nil
	}
	if countEntries(text) > maxEntries {
		r.add(1, 1, false, fmt.Sprintf("the file is past the limit of %d keys, list items and brackets; shorten it", maxEntries))
		return nil
	}
	for reparsed := len(text); ; reparsed += len(text) {
		root, err := parseDocument(text)
		if err == nil {
			if root == nil || !r.checkExpansion(root) {
				return nil
			}
			return root
		}
		fault := diagnose(text, err)
		r.add(fault.line, fault.column, false, fault.message)
		if fault.mended == "" || fault.mended == text || reparsed > maxReparsedBytes || r.stopped {
			return nil
		}
		text = fault.mended
	}
}

// countEntries returns an upper bound on the collections, keys and items in text.
func countEntries(text string) int {
	n := 0
	for i := range len(text) {
		switch text[i] {
		case ',', '[', '{':
			n++
		case '-', ':', '?':
			if i+1 == len(text) || text[i+1] <= ' ' {
				n++
			}
		}
	}
	return n
}

// parseDocument returns the root of the one document that is not empty.
func parseDocument(text string) (root *yaml.Node, err error) {
	in := &meter{text: text}
	loader, err := yaml.NewLoader(in, yaml.WithPlugin(in))
	if err != nil {
		return nil, err
	}
	for {
		var doc yaml.Node
		switch err := loader.Load(&doc); {
		case errors.Is(err, io.EOF):
			return root, nil
		case in.tokens > maxFlowTokens:
			return nil, &yaml.LoadError{Message: errLongFlow.Error(), Mark: yaml.Mark{Line: 1 + strings.Count(text[:in.read], "\n")}}
		case err != nil:
			return nil, err
		case len(doc.Content) == 0 || isNull(doc.Content[0]):
		case root != nil:
			return nil, &yaml.LoadError{Message: secondDocument, Mark: yaml.Mark{Line: doc.Line, Column: doc.Column}}
		default:
			root = doc.Content[0]
		}
	}
}

// checkExpansion walks the document as the decoder will, through its aliases,
// and reports whether that stays within the limits.
func (r *report) checkExpansion(root *yaml.Node) bool {
	nodes, bytes := 0, 0
	var walk func(n, alias *yaml.Node, depth int) bool
	walk = func(n, alias *yaml.Node, depth int) bool {
		if n.Kind == yaml.AliasNode {
			if alias == nil {
				alias = n
			}
			n = n.Alias
		}
		nodes, bytes = nodes+1, bytes+len(n.Value)
		switch {
		case depth > maxNesting && alias == nil:
			r.add(n.Line, n.Column, false, errNesting.Error())
			return false
		case depth > maxNesting:
			r.add(alias.Line, alias.Column, false, fmt.Sprintf("the alias %s contains itself, or is %v", Quote("*"+alias.Value), errNesting))
			return false
		case alias != nil && (nodes > maxExpandedNodes || bytes > maxExpandedBytes):
			r.add(alias.Line, alias.Column, false, fmt.Sprintf("aliases expand the file past the limit of %d values or %d MB; use fewer aliases inside anchors",
				maxExpandedNodes, maxExpandedBytes>>20))
			return false
		}
		for _, child := range n.Content {
			if !walk(child, alias, depth+1) {
				return false
			}
		}
		return true
	}
	return walk(root, nil, 0)
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Tag == "!!null" }
