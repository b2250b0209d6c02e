package ruletest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v4"

	"github.com/citriage/ci-triage/internal/strictyaml"
	"github.com/citriage/ci-triage/rules"
)

var (
	yamlBlock = regexp.MustCompile("(?ms)^```ya?ml\n(.*?)^```")
	ruleKey   = regexp.MustCompile(`(?m)^(?:rules|packs|disable|comment|ignore_jobs|gates|retest|layout):`)
	otherKey  = regexp.MustCompile(`(?m)^(?:apiVersion|jobs):`)
)

// Every rule file or rule in the docs loads, passes its examples and fits the schema.
func TestExamplesInTheDocs(t *testing.T) {
	schema, found := compileSchema(t), 0
	for name, page := range read(t, "*.md", "docs/*.md") {
		for _, at := range yamlBlock.FindAllStringSubmatchIndex(page, -1) {
			text := page[at[2]:at[3]]
			if strings.HasPrefix(strings.TrimSpace(text), "- id:") {
				text = "rules:\n" + text
			}
			if !ruleKey.MatchString(text) || otherKey.MatchString(text) {
				continue
			}
			found++
			source := rules.Source{Name: fmt.Sprintf("%s, block at line %d", name, 1+strings.Count(page[:at[0]], "\n")), Text: []byte(text)}
			report, err := File(t.Context(), time.Time{}, source)
			if err != nil || !report.OK() || len(report.Problems) > 0 {
				t.Errorf("%s: %v %v %v", source.Name, err, report.Problems, report.Failures)
			}
			if err := validate(schema, text); err != nil {
				t.Errorf("%s: %v", source.Name, err)
			}
		}
	}
	if found == 0 {
		t.Error("found no rule file in the docs")
	}
}

func TestEveryKeyIsDocumented(t *testing.T) {
	text, err := rules.Schema()
	if err != nil {
		t.Fatal(err)
	}
	var root strictyaml.Schema
	if err := json.Unmarshal(text, &root); err != nil {
		t.Fatal(err)
	}
	root.Definitions["file"] = root
	for name, definition := range root.Definitions {
		for key, property := range definition.Properties {
			if property.Description == "" {
				t.Errorf("%s of %s has no doc tag", key, name)
			}
		}
	}
	page := read(t, "docs/rules.md")["docs/rules.md"]
	for _, name := range []string{"file", "budgets", "rule", "when", "condition", "example"} {
		if len(root.Definitions[name].Properties) == 0 {
			t.Errorf("the schema has no %s", name)
		}
		for key := range root.Definitions[name].Properties {
			if !regexp.MustCompile("(?m)^\\| [^|]*`" + key + "`").MatchString(page) {
				t.Errorf("docs/rules.md has no row for %s of %s", key, name)
			}
		}
	}
}

func TestSchemaAgreesWithTheLoader(t *testing.T) {
	schema := compileSchema(t)
	for name, text := range read(t, "rules/packs/*.yaml", "rules/layout/*.yaml", "rules/testdata/forms/*.yaml") {
		if err := validate(schema, text); err != nil {
			t.Errorf("%s loads, and the schema refuses it: %v", name, err)
		}
	}
	rule := func(keys string) string { return "rules: [{id: a, title: T, " + keys + "}]" }
	for _, text := range []string{
		"version: 2", "colour: blue", "packs: [nothing]", "comment: sometimes", "labels: maybe", "retest: {max_per_job: -1}", "gates: [[a]]",
		rule("class: code"),
		rule("class: unknown, match: {regex: x}"),
		rule("class: code, match: {}"),
		rule("class: code, match: {regex: x, contains: x}"),
		rule("class: code, match: {regex: x, min_count: 0}"),
		rule("class: code, match: {any: []}"),
		rule("class: code, match: {regex: []}"),
		rule("class: code, match: {contains: [x, [y, z]]}"),
		rule("class: code, match: {sequence: {regex: x}}"),
		rule("class: code, match: {not: {regexp: x}}"),
		rule("class: code, match: {regex: x}, when: {phase: never}"),
		rule("class: code, match: {regex: x}, examples: {files: [a]}"),
	} {
		if _, err := rules.Load(rules.Source{Text: []byte(text)}); err == nil || validate(schema, text) == nil {
			t.Errorf("the loader and the schema must both refuse %s; the loader says %v", text, err)
		}
	}
}

func compileSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	text, err := rules.Schema()
	if err != nil {
		t.Fatal(err)
	}
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("schema.json", doc); err != nil {
		t.Fatal(err)
	}
	return compiler.MustCompile("schema.json")
}

// validate sees a file as an editor does: as JSON, in which dates are strings.
func validate(schema *jsonschema.Schema, text string) error {
	var value any
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		return err
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if value, err = jsonschema.UnmarshalJSON(bytes.NewReader(encoded)); err != nil {
		return err
	}
	return schema.Validate(value)
}

// read returns the text of the project's files that match some globs.
func read(t *testing.T, globs ...string) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, glob := range globs {
		paths, err := filepath.Glob("../../" + glob)
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			texts[strings.TrimPrefix(filepath.ToSlash(path), "../../")] = strictyaml.Text(text)
		}
	}
	return texts
}
