package strictyaml

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"
)

// A Value is a place in the document being decoded.
type Value struct {
	node *yaml.Node
	dec  *decoder
}

// Position returns where the value starts.
func (v Value) Position() Position { return Position{v.dec.file, v.node.Line, v.node.Column} }

// Text returns a scalar as it was written, without its quoting: 4.10 stays "4.10".
func (v Value) Text() string { return v.node.Value }

// DoubleQuoted reports whether YAML has interpreted the value's backslashes.
func (v Value) DoubleQuoted() bool { return v.node.Style&yaml.DoubleQuotedStyle != 0 }

// Errorf reports a problem that makes the file unusable.
func (v Value) Errorf(format string, args ...any) {
	v.dec.add(v.node.Line, v.node.Column, false, fmt.Sprintf(format, args...))
}

// Warnf reports a likely mistake.
func (v Value) Warnf(format string, args ...any) {
	v.dec.add(v.node.Line, v.node.Column, true, fmt.Sprintf(format, args...))
}

// Spend charges the cost of costly work to the document. Once the total passes
// the form's Budget it reports that, ends the decoding and returns false.
func (v Value) Spend(cost int) bool {
	d := v.dec
	if d.spent += cost; d.spent > d.form.Budget && !d.stopped {
		v.Errorf("%s", d.form.OverBudget)
		d.stopped = true
	}
	return !d.stopped
}

// Items returns a list's items, or else the value as the only item.
func (v Value) Items() []Value {
	if v.node.Kind != yaml.SequenceNode {
		return []Value{v}
	}
	items := make([]Value, len(v.node.Content))
	for i, n := range v.node.Content {
		items[i] = v.dec.value(n)
	}
	return items
}

// Item returns one of Items.
func (v Value) Item(i int) Value {
	if v.node.Kind != yaml.SequenceNode {
		return v
	}
	return v.dec.value(v.node.Content[i])
}

// At returns the value of a key of a mapping, or else v itself.
func (v Value) At(key string) Value {
	for i := 0; v.node.Kind == yaml.MappingNode && i < len(v.node.Content); i += 2 {
		if v.node.Content[i].Value == key {
			return v.dec.value(v.node.Content[i+1])
		}
	}
	return v
}

// Place returns an empty value at another position, at which to report.
func (v Value) Place(at Position) Value {
	return Value{&yaml.Node{Line: at.Line, Column: at.Column}, v.dec}
}

// IsNull reports whether no value was written.
func (v Value) IsNull() bool { return isNull(v.node) }

// IsList reports whether v is a list.
func (v Value) IsList() bool { return v.node.Kind == yaml.SequenceNode }

// IsText reports whether v is a scalar. Where one was due and v is none, the
// decoder has said so.
func (v Value) IsText() bool {
	return v.node.Kind == yaml.ScalarNode && !isNull(v.node) && !v.hasOwnTag()
}

func (v Value) hasOwnTag() bool {
	return v.node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(v.node.Tag, "!!")
}

// A Mapping is the source of a struct that has just been decoded.
type Mapping struct {
	Value
	// Failed says that an error was reported inside, so fields may be unset.
	Failed bool

	entries []entry
}

type entry struct {
	name       string
	key, value Value
}

// Has reports whether a key was written.
func (m Mapping) Has(key string) bool { return m.find(key) != nil }

// At returns a key's value, or the mapping itself if the key is absent.
func (m Mapping) At(key string) Value {
	if e := m.find(key); e != nil {
		return e.value
	}
	return m.Value
}

// Key returns the place of a key itself, or the mapping if the key is absent.
func (m Mapping) Key(key string) Value {
	if e := m.find(key); e != nil {
		return e.key
	}
	return m.Value
}

func (m Mapping) find(key string) *entry {
	for i := range m.entries {
		if m.entries[i].name == key {
			return &m.entries[i]
		}
	}
	return nil
}
