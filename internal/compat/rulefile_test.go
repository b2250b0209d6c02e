package compat

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/citriage/ci-triage/rules"
)

func TestRuleFileMeansWhatItDid(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		ruleFileFacts(t, r).include(t, r, "rules.txt")
		w := newWorld(t)
		w.mustRun("rules", "check", r.path("rules.yaml"))
		w.mustRun("rules", "test", r.path("rules.yaml"))
	})
}

// ruleFileFacts says what a release's rule file adds to the built-in layers.
func ruleFileFacts(t *testing.T, r release) facts {
	builtIn := must(rules.Load())(t)
	set := must(rules.Load(rules.Source{Name: "rules.yaml", Text: r.read(t, "rules.yaml")}))(t)
	f := facts{}
	for _, rule := range builtIn.Rules {
		kept := slices.ContainsFunc(set.Rules, func(r *rules.Rule) bool { return r.ID == rule.ID })
		if slices.Contains([]string{"aws-quota", "go-test-failed", "rollback-incomplete"}, rule.ID) {
			f.add("built-in rule %s is in force: %t", rule.ID, kept)
		}
	}
	for _, rule := range set.Rules {
		if rule.Pack == "" {
			f.addValue(t, rule.ID, rule)
		}
	}
	policy := set.Policy
	policy.Gates = policy.Gates[len(builtIn.Policy.Gates):]
	f.addValue(t, "policy", policy)

	lists := func(layout rules.Layout) (byKey map[string][]json.RawMessage) {
		check(t, json.Unmarshal(must(json.Marshal(layout))(t), &byKey))
		return byKey
	}
	before := lists(builtIn.Layout)
	for key, list := range lists(set.Layout) {
		f.addValue(t, "layout."+key, list[len(before[key]):])
	}
	return f
}

// recordRuleFile first makes sure that the file uses every key of the schema.
func recordRuleFile(t *testing.T, r release) {
	var file any
	check(t, yaml.Unmarshal(r.read(t, "rules.yaml"), &file))
	for _, node := range mappings(decode(t, must(rules.Schema())(t))) {
		allowed, _ := node["properties"].(map[string]any)
		unused := maps.Clone(allowed)
		for _, used := range mappings(file) {
			keys := slices.Collect(maps.Keys(used))
			if !slices.ContainsFunc(keys, func(key string) bool { return allowed[key] == nil }) {
				maps.DeleteFunc(unused, func(key string, _ any) bool { return slices.Contains(keys, key) })
			}
		}
		if len(unused) > 0 {
			t.Fatalf("%s does not use %v", r.path("rules.yaml"), slices.Sorted(maps.Keys(unused)))
		}
	}
	r.write(t, "rules.txt", ruleFileFacts(t, r).text())
}

// mappings returns every mapping in a JSON or YAML tree.
func mappings(node any) (found []map[string]any) {
	children, _ := node.([]any)
	if mapping, ok := node.(map[string]any); ok {
		found, children = append(found, mapping), slices.Collect(maps.Values(mapping))
	}
	for _, child := range children {
		found = append(found, mappings(child)...)
	}
	return found
}
