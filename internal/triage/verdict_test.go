package triage_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/triage"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

var update = flag.Bool("update", false, "rewrite the want section of each case")

// TestCases judges each run in testdata. testdata/README.md gives the format.
func TestCases(t *testing.T) {
	paths, err := filepath.Glob("testdata/*/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.ToSlash(path)[len("testdata/"):], ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			want := &archive.Files[len(archive.Files)-1]
			got := judgeCase(t, filepath.Dir(path), archive)
			if *update {
				want.Data = []byte(got)
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if got != string(want.Data) {
				t.Errorf("got:\n%s\nwant:\n%s", got, want.Data)
			}
		})
	}
}

var repeat = regexp.MustCompile(`(?m)^\((\d+) times\) (.*\n)`)

func judgeCase(t *testing.T, dir string, archive *txtar.Archive) string {
	shared, err := os.ReadFile(filepath.Join(dir, "rules.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	sources := []string{string(shared)}
	files := fstest.MapFS{}
	for _, f := range archive.Files[:len(archive.Files)-1] {
		if f.Name == "rules.yaml" {
			sources = append(sources, "version: 1\npacks: []\n"+string(f.Data))
			continue
		}
		files[f.Name] = &fstest.MapFile{Data: []byte(repeat.ReplaceAllStringFunc(string(f.Data), func(line string) string {
			m := repeat.FindStringSubmatch(line)
			n, _ := strconv.Atoi(m[1])
			var lines strings.Builder
			for i := range n {
				lines.WriteString(strings.ReplaceAll(m[2], "{n}", strconv.Itoa(i+1)))
			}
			return lines.String()
		}))}
	}
	r := newRun(files)
	var explain []string
	for line := range strings.Lines(string(archive.Comment)) {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), ": "); key {
		case "job":
			r.Job = value
		case "result":
			r.Result = run.Result(value)
		case "status":
			r.Status = value
		case "failed step":
			r.FailedSteps = append(r.FailedSteps, value)
		case "step log":
			step, name, _ := strings.Cut(value, " ")
			r.Logs = append(r.Logs, run.Log{Name: name, Step: step})
		case "started":
			if r.Started, err = time.Parse(time.DateOnly, value); err != nil {
				t.Fatal(err)
			}
		case "explain":
			explain = append(explain, value)
		}
	}

	judge := compile(t, nil, sources...)
	var out strings.Builder
	describeVerdict(&out, analyze(t, judge, r))
	for _, id := range explain {
		e, err := judge.Explain(t.Context(), r, id)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&out, "explain %s: %s\n", id, e.Rules[0].Why)
		describeTrace(&out, e.Rules[0].Match, "  ")
	}
	return out.String()
}

func newRun(files fstest.MapFS) *run.Run {
	return &run.Run{Logs: []run.Log{{Name: "build-log.txt"}}, Reports: []string{"**/junit*.xml"}, Files: run.FS(files)}
}

func compile(t testing.TB, masker quote.Masker, texts ...string) *triage.Judge {
	t.Helper()
	var sources []rules.Source
	for i, text := range texts {
		sources = append(sources, rules.Source{Name: fmt.Sprintf("rules-%d.yaml", i), Text: []byte(text)})
	}
	set, err := rules.Load(sources...)
	if err != nil {
		t.Fatal(err)
	}
	judge, err := triage.Compile(set, masker)
	if err != nil {
		t.Fatal(err)
	}
	return judge
}

func analyze(t testing.TB, judge *triage.Judge, r *run.Run) *verdict.Verdict {
	t.Helper()
	v, err := judge.Analyze(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func describeVerdict(out *strings.Builder, v *verdict.Verdict) {
	fmt.Fprintf(out, "%s%s%s: %s\n", v.Class, label(v.Retest, ", retest"), label(!v.Complete, ", incomplete"), v.Reason)
	if v.Phase != "" {
		fmt.Fprintf(out, "phase %s\n", v.Phase)
	}
	if r := v.Rollback; r != nil {
		fmt.Fprintf(out, "rollback {Leg:%s Older:%s Newer:%s}\n", r.Leg, r.Older, r.Newer)
		for _, m := range r.Timeline {
			line := cmp.Or(m.Line, new(run.Line))
			fmt.Fprintf(out, "  %s%s%s\n", m.Event, label(!m.At.IsZero(), " "+m.At.Format(time.DateTime)), label(m.Line != nil, fmt.Sprintf(" at %s:%d", line.File, line.Number)))
		}
	}
	for _, o := range cmp.Or(v.Cluster, new(verdict.Cluster)).Objects {
		fmt.Fprintf(out, "%s is %s%s at %s:%d %q\n", o, o.Trouble(), label(!o.Since.IsZero(), " since "+o.Since.Format(time.TimeOnly)), o.Log.File, o.Log.Line, o.Message)
	}
	if s := v.Stopped; s != nil {
		fmt.Fprintf(out, "%s, in %q, after line %d\n", s, s.Step, cmp.Or(s.Running, new(run.Line)).Number)
	}
	if v.Tests.Total > 0 {
		fmt.Fprintf(out, "tests %+v\n", v.Tests)
	}
	for _, f := range v.Failures {
		if f.Consequence {
			fmt.Fprintf(out, "%s %q: consequence\n", f.Kind, f.Name)
		} else {
			fmt.Fprintf(out, "%s %q%s: %s%s%s\n", f.Kind, f.Name, label(f.Suite != "", " in "+f.Suite), f.Class, label(f.Rule != "", " by "+f.Rule),
				label(f.Location.File != "", fmt.Sprintf(" at %s:%d", f.Location.File, f.Location.Line)))
		}
	}
	for _, f := range v.Findings {
		var places []string
		for _, e := range f.Evidence {
			places = append(places, fmt.Sprintf("%s:%d", e.File, e.Number))
		}
		fmt.Fprintf(out, "%s %s %q x%d%s%s at %s\n", f.Role, f.Rule, f.Title, f.Count,
			label(len(f.Tags) > 0, " "+fmt.Sprint(f.Tags)), label(f.Regression, " regression"), strings.Join(places, " "))
	}
	if v.Cause != nil {
		fmt.Fprintf(out, "read %s:%d %s\n", v.Cause.File, v.Cause.Number, strings.TrimSpace(v.Cause.Text))
	}
	for _, n := range v.Notices {
		fmt.Fprintf(out, "notice %s\n", n)
	}
}

func describeTrace(out *strings.Builder, t verdict.Trace, indent string) {
	fmt.Fprintf(out, "%s%t %s%s", indent, t.Held, t.Condition, label(t.Note != "", " ("+t.Note+")"))
	if t.At != nil {
		fmt.Fprintf(out, " at line %d", t.At.Number)
	}
	if t.Nearest != nil {
		fmt.Fprintf(out, " nearest %q", t.Nearest.Text)
	}
	out.WriteByte('\n')
	for _, c := range t.Children {
		describeTrace(out, c, indent+"  ")
	}
}

func label(when bool, text string) string {
	if when {
		return text
	}
	return ""
}
