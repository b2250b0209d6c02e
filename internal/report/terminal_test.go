package report

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// eachComposedVerdict runs a test for each NAME.json, whose terminal form is NAME.txt.
func eachComposedVerdict(t *testing.T, test func(t *testing.T, name string, v *verdict.Verdict)) {
	paths, err := filepath.Glob("testdata/terminal/*.json")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no verdicts: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			var v verdict.Verdict
			data, err := os.ReadFile(path)
			if err == nil {
				err = json.Unmarshal(data, &v)
			}
			if err != nil {
				t.Fatal(err)
			}
			test(t, strings.TrimSuffix(path, ".json"), &v)
		})
	}
}

var (
	inkSequence = regexp.MustCompile("\x1b\\[[0-9;]+m")
	actsOnALog  = regexp.MustCompile(`(?m)^\s*::|##\[|[\x00-\x08\x0b-\x1f\x7f-\x{9f}\x{202e}]`)
)

func TestTerminal(t *testing.T) {
	eachComposedVerdict(t, func(t *testing.T, name string, v *verdict.Verdict) {
		text := Terminal(v, false)
		golden(t, name+".txt", text)
		if found := actsOnALog.FindString(text); found != "" {
			t.Errorf("%q reaches the terminal", found)
		}
		if coloured := Terminal(v, true); coloured == text || inkSequence.ReplaceAllString(coloured, "") != text {
			t.Errorf("colour should add only styles:\n%q", coloured)
		}
	})
}

func TestJSONIsPrintableAndExact(t *testing.T) {
	eachComposedVerdict(t, func(t *testing.T, _ string, v *verdict.Verdict) {
		var out strings.Builder
		var back verdict.Verdict
		if err := JSON(&out, v); err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal([]byte(out.String()), &back); err != nil || !reflect.DeepEqual(&back, v) {
			t.Errorf("reads back as %+v, %v", back, err)
		}
		if found := actsOnALog.FindString(out.String()); found != "" {
			t.Errorf("%q reaches the terminal", found)
		}
	})
}

func TestJSONOfSeveralJobsRetestsOnlyIfAllDo(t *testing.T) {
	var out strings.Builder
	var back verdict.Verdict
	flake := &verdict.Verdict{Job: "a", Class: rules.Flake, Retest: true, Complete: true}
	if err := JSON(&out, flake, &verdict.Verdict{Job: "b", Class: rules.Infra}); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(out.String()), &back); err != nil || back.Retest || back.Complete || back.Job != "a" || !flake.Retest {
		t.Errorf("got %s, %v", &out, err)
	}
}
