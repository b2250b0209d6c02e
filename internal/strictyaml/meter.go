package strictyaml

import (
	"errors"
	"io"

	"go.yaml.in/yaml/v4"
)

// maxFlowTokens bounds one [...] or {...}, all of whose tokens the parser may
// hold at once, at some 600 bytes each.
const maxFlowTokens = 310_000

var errLongFlow = errors.New("a list or mapping in brackets is past the limit on size; write it with an item to a line, and no brackets")

// tokensAt estimates the tokens that end at a character, given the one before it.
func tokensAt(before, c byte) float32 {
	var own float32
	switch c {
	case '"', '\'':
		return 0.5
	case ',', '[', ']', '{', '}', '*', '&', '!':
		own = 1
	case ':', '?', '#':
		own = 2
	default:
		return 0
	}
	if before == '"' || before == '}' || before == ']' {
		return own
	}
	return own + 1 // it may end an unquoted value
}

// A meter feeds the parser and hears from it of each collection that opens, so
// that it can stop a file before it has taken the memory.
type meter struct {
	text   string
	read   int
	inFlow bool // until the next collection that is known to be outside brackets
	tokens float32
}

func (m *meter) Read(p []byte) (int, error) {
	if m.read == len(m.text) {
		return 0, io.EOF
	}
	n := copy(p, m.text[m.read:])
	for i := max(m.read, 1); m.inFlow && i < m.read+n; i++ {
		m.tokens += tokensAt(m.text[i-1], m.text[i])
	}
	m.read += n
	if m.tokens > maxFlowTokens {
		return 0, errLongFlow
	}
	return n, nil
}

// CheckDepth implements yaml.LoaderLimitsPlugin.
func (m *meter) CheckDepth(depth int, at *yaml.DepthContext) error {
	if m.inFlow = at.Kind == yaml.DepthKindFlow; !m.inFlow || depth == 1 {
		m.tokens = 0
	}
	if depth > maxNesting {
		return errNesting
	}
	return nil
}

// CheckAlias allows all: loading into a node expands nothing.
func (*meter) CheckAlias(_, _ int) error { return nil }
