package strictyaml

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"go.yaml.in/yaml/v4"
)

// Decode fills the struct that out points to from a file as it was saved, and
// returns the file's problems. After an error, out holds what could be read.
func (f *Form) Decode(name string, raw []byte, out any) []Problem {
	d := &decoder{report: report{file: name}, form: f}
	if root := d.parse(raw); root != nil {
		d.decode(d.value(root), reflect.ValueOf(out).Elem(), &field{})
	}
	return d.problems
}

type decoder struct {
	report
	form  *Form
	spent int
}

func (d *decoder) value(n *yaml.Node) Value {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	return Value{n, d}
}

// subject names a field in a message.
func (f *field) subject() string {
	if f.key == "" {
		return "the file"
	}
	if f.item {
		return `an item of "` + f.key + `"`
	}
	return `"` + f.key + `"`
}

func (d *decoder) decode(v Value, out reflect.Value, f *field) {
	custom := d.form.types[out.Type()]
	switch kind := out.Kind(); {
	case kind == reflect.Pointer:
		out.Set(reflect.New(out.Type().Elem()))
		d.decode(v, out.Elem(), f)
	case d.stopped:
	case v.hasOwnTag():
		v.Errorf("YAML takes %s for a tag; put text that starts with ! in single quotes", Quote(v.node.Tag))
	case f.list && v.IsList():
		d.decodeEach(v, out, f)
	case custom.parse != nil:
		if v.isScalar(f) {
			custom.parse(v, out)
		}
	case kind == reflect.Struct:
		d.decodeStruct(v, out, f, custom.check)
	case f.pairs && kind == reflect.Slice:
		d.decodePairs(v, out, f)
	case kind == reflect.Slice:
		d.decodeList(v, out, f)
	case v.isScalar(f):
		v.decodeScalar(out, f)
	}
}

func (d *decoder) decodeList(v Value, out reflect.Value, f *field) {
	var items []Value
	if !isNull(v.node) {
		items = v.Items()
	}
	switch {
	case f.min != nil && len(items) < *f.min:
		v.Errorf("%s needs %d or more items; add to it or remove it", f.subject(), *f.min)
	case f.max != nil && len(items) > *f.max:
		items[*f.max].Errorf("%s has %d items, past the limit of %d; remove some", f.subject(), len(items), *f.max)
		return
	}
	// The slice grows as it fills, so that a long list of rubbish takes no room.
	out.Set(reflect.MakeSlice(out.Type(), 0, 0))
	for i, item := range items {
		if d.stopped {
			return
		}
		out.Grow(1)
		out.SetLen(i + 1)
		d.decode(item, out.Index(i), f)
	}
}

func (d *decoder) decodeEach(v Value, out reflect.Value, f *field) {
	switch items := v.Items(); {
	case len(items) == 0:
		v.Errorf("%s has an empty list; add to it or remove it", f.subject())
	case len(items) == 1 && v.node.Style&yaml.FlowStyle != 0 && v.node.Content[0].Kind != yaml.AliasNode && items[0].node.Style == 0:
		// As in [ERROR] or [0-9], whose brackets would be lost.
		v.Errorf("YAML takes these brackets for a list of one; if they are part of %s, put it in single quotes, or else drop them", f.subject())
	default:
		for _, item := range items {
			d.decode(item, out, &field{key: f.key, item: true})
		}
	}
}

func (d *decoder) decodePairs(v Value, out reflect.Value, f *field) {
	if v.node.Kind != yaml.MappingNode {
		v.Errorf(`%s takes lines of "name: value", not %s`, f.subject(), v.describe())
		return
	}
	entries := d.entries(v)
	if f.max != nil && len(entries) > *f.max {
		v.Errorf("%s has %d items, past the limit of %d; remove some", f.subject(), len(entries), *f.max)
		return
	}
	out.Set(reflect.MakeSlice(out.Type(), len(entries), len(entries)))
	for i, e := range entries {
		d.decode(e.key, out.Index(i).Field(0), &field{key: f.key})
		d.decode(e.value, out.Index(i).Field(1), &field{key: f.key})
	}
}

func (d *decoder) decodeStruct(v Value, out reflect.Value, parent *field, check func(reflect.Value, Mapping)) {
	s := d.form.shapeOf(out.Type())
	if v.node.Kind != yaml.MappingNode && !isNull(v.node) {
		remedy := cmp.Or(d.form.types[out.Type()].usage, "its keys are "+english.WordSeries(s.keys, "and"))
		v.Errorf(`%s takes "key: value" lines, not %s; %s`, parent.subject(), v.describe(), remedy)
		return
	}
	errorsBefore := d.errors
	m := Mapping{Value: v, entries: d.entries(v)}
	for i := range m.entries {
		if d.stopped {
			return
		}
		e := &m.entries[i]
		if !slices.Contains(s.keys, e.name) {
			// Reading on as if the key were right spares a second round of checking.
			meant := d.unknownKey(*e, s, parent)
			if meant == "" || m.Has(meant) {
				continue
			}
			e.name = meant
		}
		f := &s.fields[slices.Index(s.keys, e.name)]
		d.decode(e.value, out.FieldByIndex(f.Index), f)
	}
	for i := range s.fields {
		switch f := &s.fields[i]; {
		case !f.required && f.fallback == "" || m.Has(f.key):
		case f.required:
			v.Errorf("%s is missing; add it. %s", f.subject(), f.Tag.Get("doc"))
		default:
			d.decode(d.value(&yaml.Node{Kind: yaml.ScalarNode, Value: f.fallback}), out.FieldByIndex(f.Index), f)
		}
	}
	if s.position != nil {
		at := out.FieldByIndex(s.position)
		at.Set(reflect.ValueOf(v.Position()).Convert(at.Type()))
	}
	if m.Failed = d.errors > errorsBefore; check != nil && !d.stopped {
		check(out, m)
	}
}

// unknownKey reports a key and returns the one that was probably meant, or "".
func (d *decoder) unknownKey(e entry, s *shape, parent *field) string {
	meant := Nearest(e.name, s.keys)
	for _, f := range s.fields {
		if slices.Contains(f.hints, strings.ToLower(e.name)) {
			meant = f.key
		}
	}
	where := "at the top of the file"
	if parent.key != "" {
		where = "under " + parent.subject()
	}
	switch home := d.homeOf(e.name, s); {
	case meant == "" && home != "":
		e.key.Errorf("unknown key %s %s; it belongs under %s", Quote(e.name), where, Quote(home))
	case meant != "":
		e.key.Errorf("unknown key %s %s; did you mean %s?", Quote(e.name), where, Quote(meant))
	case e.value.node.Anchor != "":
		e.key.Errorf("unknown key %s %s; set the anchor where its value is first used", Quote(e.name), where)
	default:
		e.key.Errorf("unknown key %s %s; check its indentation, or use %s", Quote(e.name), where, english.WordSeries(s.keys, "or"))
	}
	return meant
}

// homeOf returns the key of s whose own mapping has a key, or "".
func (d *decoder) homeOf(key string, s *shape) string {
	for _, f := range s.fields {
		if f.Type.Kind() == reflect.Struct && slices.Contains(d.form.shapeOf(f.Type).keys, key) {
			return f.key
		}
	}
	return ""
}

// entries returns a mapping's own keys, then those that it merges with "<<".
func (d *decoder) entries(v Value) []entry {
	entries := make([]entry, 0, len(v.node.Content)/2)
	lines := map[string]int{}
	var merged []Value
	for pair := range slices.Chunk(v.node.Content, 2) {
		if d.stopped {
			break
		}
		key, value := d.value(pair[0]), d.value(pair[1])
		switch first, repeated := lines[key.Text()]; {
		case key.node.Kind != yaml.ScalarNode:
			key.Errorf("a key must be a word, not %s; put text that starts with a bracket in single quotes", key.describe())
		case key.Text() == "<<" && key.node.Style == 0:
			merged = append(merged, value.Items()...)
		case repeated:
			key.Errorf(`%s is already set on line %d; remove one, or start a new list item with "- "`, Quote(key.Text()), first)
		default:
			lines[key.Text()] = key.node.Line
			entries = append(entries, entry{key.Text(), key, value})
		}
	}
	for _, base := range merged {
		if base.node.Kind != yaml.MappingNode {
			base.Errorf(`"<<" merges keys and cannot take %s; give it an alias of a mapping`, base.describe())
			continue
		}
		for _, e := range d.entries(base) {
			if _, set := lines[e.name]; !set {
				lines[e.name] = e.key.node.Line
				entries = append(entries, e)
			}
		}
	}
	return entries
}
