package strictyaml

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"sync"
)

// A Form says how a file's types are written. Struct fields declare their keys
// with tags:
//
//	yaml:"name"           the key; a field without one is left alone
//	yaml:"name,required"  a key that must be there
//	yaml:"name,pairs"     a slice of two-field structs, written as a mapping
//	yaml:"name,list"      one value or a list; each is decoded in turn, and the struct's Check joins them
//	yaml:",position"      a struct like Position, set to where the mapping starts
//	doc:"..."             the description in the schema
//	enum:"a,b"            the words that a string, or each in a slice, may be
//	min:"1" max:"9"       the bounds of an int, or for a slice of its length
//	default:"true"        the value of a key that is left out
//	hint:"a,b"            other words that people try for this key
//
// A Form must not be changed once used, and is then safe for concurrent use.
type Form struct {
	// Budget is the most that a document may spend, and OverBudget the message
	// when it tries. See Value.Spend.
	Budget     int
	OverBudget string

	types   map[reflect.Type]Type
	structs sync.Map // reflect.Type -> *shape
}

// A Type adds to a Form what tags cannot say about a Go type.
type Type struct {
	of     reflect.Type
	schema Schema
	usage  string
	parse  func(Value, reflect.Value)
	check  func(reflect.Value, Mapping)
}

// Define adds types to the form.
func (f *Form) Define(types ...Type) *Form {
	if f.types == nil {
		f.types = map[reflect.Type]Type{}
	}
	for _, t := range types {
		f.types[t.of] = t
	}
	return f
}

// Scalar declares a type that is written as one value. parse reports its own problems.
func Scalar[T any](schema Schema, parse func(Value) T) Type {
	return Type{of: reflect.TypeFor[T](), schema: schema, parse: func(v Value, out reflect.Value) {
		*out.Addr().Interface().(*T) = parse(v)
	}}
}

// Enum declares a type that is one of a few words, in any letter case.
func Enum[T ~string](noun string, values ...T) Type {
	words := make([]string, len(values))
	for i, v := range values {
		words[i] = string(v)
	}
	return Scalar(enumSchema(words), func(v Value) T { return T(v.word(noun, words)) })
}

// Check declares a function that sees each struct of a type once it is decoded.
func Check[T any](check func(*T, Mapping)) Type {
	return Type{of: reflect.TypeFor[T](), check: func(out reflect.Value, m Mapping) {
		check(out.Addr().Interface().(*T), m)
	}}
}

// With adds constraints to the schema that is derived for a struct.
func (t Type) With(schema Schema) Type {
	t.schema = schema
	return t
}

// Usage gives the remedy for a list or a single value in the place of a struct.
func (t Type) Usage(remedy string) Type {
	t.usage = remedy
	return t
}

// Struct declares a struct that needs no check.
func Struct[T any]() Type { return Type{of: reflect.TypeFor[T]()} }

// A shape is what a struct's tags say.
type shape struct {
	fields   []field
	keys     []string // of fields
	position []int    // the index of the position field, if any
}

type field struct {
	reflect.StructField
	key             string
	required, pairs bool
	list, item      bool // item: the value is one of a list field's
	enum, hints     []string
	min, max        *int
	fallback        string
}

func (f *Form) shapeOf(t reflect.Type) *shape {
	if s, ok := f.structs.Load(t); ok {
		return s.(*shape)
	}
	s := new(shape)
	for _, sf := range reflect.VisibleFields(t) {
		key, option, _ := strings.Cut(sf.Tag.Get("yaml"), ",")
		if option == "position" {
			s.position = sf.Index
		}
		if key == "" {
			continue
		}
		s.keys = append(s.keys, key)
		s.fields = append(s.fields, field{
			StructField: sf, key: key, required: option == "required", pairs: option == "pairs", list: option == "list",
			enum: wordsTag(sf, "enum"), hints: wordsTag(sf, "hint"),
			min: intTag(sf, "min"), max: intTag(sf, "max"), fallback: sf.Tag.Get("default"),
		})
	}
	f.structs.Store(t, s)
	return s
}

func wordsTag(sf reflect.StructField, name string) []string {
	return strings.FieldsFunc(sf.Tag.Get(name), func(r rune) bool { return r == ',' })
}

func intTag(sf reflect.StructField, name string) *int {
	text, ok := sf.Tag.Lookup(name)
	if !ok {
		return nil
	}
	n, err := strconv.Atoi(text)
	if err != nil {
		panic(fmt.Sprintf("strictyaml: tag %s of field %s: %v", name, sf.Name, err))
	}
	return &n
}
