package strictyaml

import (
	"reflect"
	"strings"
)

// A Schema is the part of JSON Schema, draft 7, that a Form needs.
type Schema struct {
	Dialect     string `json:"$schema,omitempty"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	Ref         string `json:"$ref,omitempty"`

	Type    []string `json:"type,omitempty"`
	Enum    []string `json:"enum,omitempty"`
	Pattern string   `json:"pattern,omitempty"`
	Minimum *int     `json:"minimum,omitempty"`
	Maximum *int     `json:"maximum,omitempty"`

	Items    *Schema `json:"items,omitempty"`
	MinItems *int    `json:"minItems,omitempty"`
	MaxItems *int    `json:"maxItems,omitempty"`

	Required             []string          `json:"required,omitempty"`
	Properties           map[string]Schema `json:"properties,omitempty"`
	PatternProperties    map[string]Schema `json:"patternProperties,omitempty"`
	AdditionalProperties *bool             `json:"additionalProperties,omitempty"`

	AllOf []Schema `json:"allOf,omitempty"`
	AnyOf []Schema `json:"anyOf,omitempty"`
	OneOf []Schema `json:"oneOf,omitempty"`

	Definitions map[string]Schema `json:"definitions,omitempty"`
}

// TextSchema allows any scalar, since the decoder takes each as the text it was written as.
func TextSchema() Schema { return Schema{Type: []string{"string", "number", "boolean"}} }

// boolSchema allows what Value.bool does.
func boolSchema() Schema {
	return Schema{AnyOf: []Schema{{Type: []string{"boolean"}}, anyCase("true", "yes", "y", "on", "false", "no", "n", "off")}}
}

// enumSchema lists words for an editor to offer, and allows them in any case.
func enumSchema(words []string) Schema {
	return Schema{AnyOf: []Schema{{Enum: words}, anyCase(words...)}}
}

// anyCase spells out a case-insensitive match, for which JSON Schema has no flag.
func anyCase(words ...string) Schema {
	var pattern strings.Builder
	for _, c := range strings.Join(words, "|") {
		if c >= 'a' && c <= 'z' {
			pattern.WriteString("[" + string(c) + string(c-'a'+'A') + "]")
		} else {
			pattern.WriteRune(c)
		}
	}
	return Schema{Type: []string{"string"}, Pattern: "^(" + pattern.String() + ")$"}
}

// Schema describes the files that decode into a struct type.
func (f *Form) Schema(title string, root reflect.Type) Schema {
	defs := map[string]Schema{}
	s := f.structSchema(root, defs)
	s.Dialect, s.Title, s.Definitions = "http://json-schema.org/draft-07/schema#", title, defs
	return s
}

func (f *Form) structSchema(t reflect.Type, defs map[string]Schema) Schema {
	s := f.types[t].schema
	s.Type, s.Properties, s.AdditionalProperties = []string{"object"}, map[string]Schema{}, new(false)
	for _, fd := range f.shapeOf(t).fields {
		property := f.valueSchema(fd.Type, fd, defs)
		if property.Ref != "" { // draft 7 ignores a reference's siblings
			property = Schema{AllOf: []Schema{property}}
		}
		property.Description = fd.Tag.Get("doc")
		s.Properties[fd.key] = property
		if fd.required {
			s.Required = append(s.Required, fd.key)
		}
	}
	if s.Required == nil && s.OneOf == nil {
		s.Type = append(s.Type, "null")
	}
	return s
}

func (f *Form) valueSchema(t reflect.Type, fd field, defs map[string]Schema) Schema {
	switch custom, kind := f.types[t], t.Kind(); {
	case fd.list:
		item := f.valueSchema(t, field{}, defs)
		return Schema{AnyOf: []Schema{item, {Type: []string{"array"}, Items: &item, MinItems: new(1)}}}
	case custom.parse != nil:
		return custom.schema
	case kind == reflect.Pointer:
		return f.valueSchema(t.Elem(), fd, defs)
	case kind == reflect.Struct:
		name := strings.ToLower(t.Name())
		if _, defined := defs[name]; !defined {
			defs[name] = Schema{} // a struct may contain itself
			defs[name] = f.structSchema(t, defs)
		}
		return Schema{Ref: "#/definitions/" + name}
	case fd.pairs:
		value := f.valueSchema(t.Elem().Field(1).Type, field{}, defs)
		return Schema{Type: []string{"object"}, PatternProperties: map[string]Schema{"": value}}
	case kind == reflect.Slice:
		item := f.valueSchema(t.Elem(), fd, defs)
		list := Schema{Type: []string{"array"}, Items: &item, MinItems: fd.min, MaxItems: fd.max}
		if fd.min == nil {
			list.Type = append(list.Type, "null")
		} else if *fd.min > 1 {
			return list
		}
		return Schema{AnyOf: []Schema{list, item}}
	case len(fd.enum) > 0:
		return enumSchema(fd.enum)
	case kind == reflect.Bool:
		return boolSchema()
	case kind == reflect.Int:
		return Schema{Type: []string{"integer"}, Minimum: fd.min, Maximum: fd.max}
	}
	return TextSchema()
}
