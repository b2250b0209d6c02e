// Package cluster reads the Kubernetes objects that a job gathered, and says
// which of them were in trouble.
package cluster

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// An Object is one Kubernetes object.
type Object struct {
	Kind, Namespace, Name string
	Line                  int // of its file, on which it begins

	json gjson.Result
}

func (o Object) String() string {
	return o.Kind + " " + strings.TrimPrefix(o.Namespace+"/"+o.Name, "/")
}

// A Field is a value in an object.
type Field struct {
	Text  string    // on one line
	Since time.Time // the last transition of the condition that holds it, if one does
}

// Fields returns the values at a path of names with dots between them. In a list,
// a name picks the items of that type or name, and * picks all.
func (o Object) Fields(path string) []Field {
	if path == "kind" { // a list may give it for all its items
		return []Field{{Text: o.Kind}}
	}
	return appendFields(nil, o.json, path, time.Time{})
}

func appendFields(fields []Field, at gjson.Result, path string, since time.Time) []Field {
	if path == "" && !at.IsArray() {
		return append(fields, Field{oneLine(at.String()), since})
	}
	if !at.IsArray() && !at.IsObject() {
		return fields
	}
	at.ForEach(func(key, value gjson.Result) bool {
		names, since := []string{"*", key.Str}, since
		if at.IsArray() {
			names = []string{"*", value.Get("type").Str, value.Get("name").Str}
			if changed := value.Get("lastTransitionTime"); changed.Exists() {
				since = changed.Time()
			}
		}
		for _, name := range names {
			// A name may have dots of its own, as a label's does.
			if rest, ok := strings.CutPrefix(path+".", name+"."); path == "" || ok && name != "" {
				fields = appendFields(fields, value, strings.TrimSuffix(rest, "."), since)
				break
			}
		}
		return true
	})
	return fields
}

// field returns the first value at a path, if there is one.
func (o Object) field(path string) Field {
	for _, f := range o.Fields(path) {
		return f
	}
	return Field{}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
