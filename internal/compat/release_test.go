package compat

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var record = flag.String("record", "", "write what this code offers and stores to testdata/`RELEASE`, which must hold only rules.yaml")

// A release is a directory of testdata.
type release string

func (r release) path(name string) string { return filepath.Join("testdata", string(r), name) }

func (r release) read(t *testing.T, name string) []byte {
	t.Helper()
	return must(os.ReadFile(r.path(name)))(t)
}

// write never replaces a file: what a release left is evidence.
func (r release) write(t *testing.T, name string, data []byte) {
	t.Helper()
	file := must(os.OpenFile(r.path(name), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644))(t)
	must(file.Write(data))(t)
	check(t, file.Close())
}

func eachRelease(t *testing.T, test func(*testing.T, release)) {
	t.Parallel()
	for _, dir := range must(os.ReadDir("testdata"))(t) {
		t.Run(dir.Name(), func(t *testing.T) { test(t, release(dir.Name())) })
	}
}

func TestRecord(t *testing.T) {
	if *record == "" {
		t.Skip("this writes the files of a new release, with -record")
	}
	r := release(*record)
	recordRuleFile(t, r)
	recordAPI(t, r)
	recordDatabases(t, r)
	recordComment(t, r)
	r.write(t, "surface.txt", surface(t, r).text())
}

// Facts are statements about the product, one a line. Those of a release must
// all still hold. New ones may join them.
type facts map[string]bool

func (f facts) add(format string, args ...any) { f[fmt.Sprintf(format, args...)] = true }

func (f facts) text() []byte {
	return []byte(strings.Join(slices.Sorted(maps.Keys(f)), "\n") + "\n")
}

// include fails the test for each fact in a release's file that is not in f.
func (f facts) include(t *testing.T, r release, name string) {
	t.Helper()
	for kept := range strings.Lines(string(r.read(t, name))) {
		if kept = strings.TrimSpace(kept); !f[kept] {
			t.Errorf("%s: this no longer holds: %s", r.path(name), kept)
		}
	}
}

// addValue states each scalar of a value's JSON form, and the length of each list.
func (f facts) addValue(t *testing.T, name string, value any) {
	t.Helper()
	var walk func(path string, node any)
	walk = func(path string, node any) {
		switch node := node.(type) {
		case nil:
		case map[string]any:
			for key, child := range node {
				walk(path+"."+key, child)
			}
		case []any:
			for i, child := range node {
				f.add("%s has %d", path, len(node))
				walk(fmt.Sprintf("%s[%d]", path, i), child)
			}
		default:
			f.add("%s = %s", path, must(json.Marshal(node))(t))
		}
	}
	walk(name, decode(t, must(json.Marshal(value))(t)))
}

// addFields states the path and type of each field in a JSON document.
func (f facts) addFields(t *testing.T, name, document string) {
	t.Helper()
	var walk func(path string, node any)
	walk = func(path string, node any) {
		switch node := node.(type) {
		case map[string]any:
			for key, child := range node {
				walk(path+"."+key, child)
			}
		case []any:
			if parent, ok := strings.CutSuffix(path, ".children"); ok && len(node) > 0 { // they are like their parent
				f.add("json %s: %s list", name, path)
				for _, child := range node {
					walk(parent, child)
				}
				return
			}
			for _, child := range node {
				walk(path+"[]", child)
			}
		case json.Number:
			f.add("json %s: %s number", name, path)
		case string, bool:
			f.add("json %s: %s %T", name, path, node)
		}
	}
	walk("", decode(t, []byte(document)))
}

func decode(t *testing.T, document []byte) (tree any) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(document))
	decoder.UseNumber()
	check(t, decoder.Decode(&tree))
	return tree
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// must is for calls that return a value and an error: must(f())(t).
func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}
