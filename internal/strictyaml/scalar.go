package strictyaml

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"
)

// isScalar reports whether v is one value, and complains if not.
func (v Value) isScalar(f *field) bool {
	n := v.node
	switch {
	case isNull(n) && n.Value != "":
		v.Errorf("YAML takes %s for no value; put it in single quotes, or remove %s", Quote(n.Value), f.subject())
	case isNull(n):
		v.Errorf("%s has no value; give it one, in single quotes if it starts with #, or remove it", f.subject())
	case n.Kind != yaml.ScalarNode && n.Style&yaml.FlowStyle != 0:
		v.Errorf("%s takes one value, not %s; if the brackets are part of it, put it in single quotes", f.subject(), v.describe())
	case n.Kind == yaml.MappingNode:
		v.Errorf(`%s takes one value, not keys; put text that has ": " in single quotes, or after "|" if it has several lines`, f.subject())
	case n.Kind != yaml.ScalarNode:
		v.Errorf("%s takes one value, not a list; keep one of the items", f.subject())
	default:
		return true
	}
	return false
}

func (v Value) describe() string {
	switch {
	case v.node.Kind == yaml.SequenceNode:
		return "a list"
	case v.node.Kind == yaml.MappingNode:
		return "a mapping"
	case isNull(v.node):
		return "nothing"
	}
	return Quote(v.Text())
}

func (v Value) decodeScalar(out reflect.Value, f *field) {
	switch out.Kind() {
	case reflect.String:
		if len(f.enum) > 0 {
			out.SetString(v.word(f.key, f.enum))
			return
		}
		v.WarnIfCut()
		out.SetString(v.Text())
	case reflect.Bool:
		b, ok := v.bool()
		if !ok {
			v.Errorf("%s cannot be %s; use true or false", f.subject(), Quote(v.Text()))
		}
		out.SetBool(b)
	case reflect.Int:
		n, err := strconv.ParseInt(strings.TrimSpace(v.Text()), 10, 32)
		switch {
		case err != nil:
			v.Errorf("%s cannot be %s; use a whole number of at most nine digits", f.subject(), Quote(v.Text()))
		case f.min != nil && int(n) < *f.min:
			v.Errorf("%s cannot be %d; use %d or more", f.subject(), n, *f.min)
		case f.max != nil && int(n) > *f.max:
			v.Errorf("%s cannot be %d; use %d or less", f.subject(), n, *f.max)
		default:
			out.SetInt(n)
		}
	default:
		panic(fmt.Sprintf("strictyaml: key %s has the undefined type %s", f.key, out.Type()))
	}
}

// WarnIfCut warns of unquoted text such as "see bug #12", whose end YAML has
// taken for a comment. A real comment has a space after its #.
func (v Value) WarnIfCut() {
	if c := v.node.LineComment; v.node.Style == 0 && len(c) > 1 && !strings.HasPrefix(strings.TrimLeft(c, "#"), " ") {
		v.Warnf("YAML drops %s as a comment; put the value in single quotes, or a space after the #", Quote(c))
	}
}

// bool returns the truth that a scalar spells, in any of YAML's ways.
func (v Value) bool() (value, ok bool) {
	switch strings.ToLower(strings.TrimSpace(v.Text())) {
	case "true", "yes", "y", "on":
		return true, true
	case "false", "no", "n", "off":
		return false, true
	}
	return false, false
}

// word returns which of words a scalar is, in any letter case. If it is none,
// word reports that and returns "".
func (v Value) word(noun string, words []string) string {
	text := strings.TrimSpace(v.Text())
	if i := slices.IndexFunc(words, func(w string) bool { return strings.EqualFold(w, text) }); i >= 0 {
		return words[i]
	}
	v.Errorf("%s cannot be %s; %s", noun, Quote(text), Suggest(text, words))
	return ""
}
