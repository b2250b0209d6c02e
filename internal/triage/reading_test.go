package triage_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/triage"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

const refusedRule = `
version: 1
packs: []
rules:
  - {id: refused, title: 'Refused by {{host}}', class: infra, match: {regex: '(?P<host>\S+): connection refused'}}
`

func logOnly(text string) *run.Run {
	return newRun(fstest.MapFS{"build-log.txt": {Data: []byte(text)}})
}

// opening lets a test watch or break the opening of a run's files.
type opening struct {
	run.Files
	before func(name string) error
}

func (o opening) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	if err := o.before(name); err != nil {
		return nil, err
	}
	return o.Files.Open(ctx, name)
}

func TestOnlyNeededFilesAreFetched(t *testing.T) {
	var bundle bytes.Buffer
	w := tar.NewWriter(&bundle)
	if err := errors.Join(w.AddFS(fstest.MapFS{"node/journal.log": {Data: []byte("boot\ndisk full\n")}}), w.Close()); err != nil {
		t.Fatal(err)
	}
	judge := compile(t, nil, `
version: 1
packs: []
rules:
  - {id: other-job, title: T, class: product, when: {job: other}, match: {contains: x, files: [other.log]}}
  - id: disk
    title: T
    class: product
    match:
      all:
        - contains: stalled
        - {contains: NotReady, files: [nodes.log]}
        - {contains: disk full, archive: bundle.tar, files: ['**/journal.log']}
`)
	for _, tc := range []struct {
		log, nodes string
		fetched    []string
		evidence   string
	}{
		{"fine", "NotReady", []string{"build-log.txt"}, ""},
		{"stalled", "Ready", []string{"build-log.txt", "nodes.log"}, ""},
		{"stalled", "NotReady", []string{"build-log.txt", "nodes.log", "bundle.tar"}, "bundle.tar/node/journal.log:2"},
	} {
		r := newRun(fstest.MapFS{
			"build-log.txt": {Data: []byte(tc.log)}, "nodes.log": {Data: []byte(tc.nodes)},
			"other.log": {Data: []byte("x")}, "bundle.tar": {Data: bundle.Bytes()},
		})
		var fetched []string
		r.Files = opening{r.Files, func(name string) error { fetched = append(fetched, name); return nil }}
		evidence := ""
		for _, f := range analyze(t, judge, r).Causes() {
			evidence = fmt.Sprintf("%s:%d", f.Evidence[2].File, f.Evidence[2].Number)
		}
		if !slices.Equal(fetched, tc.fetched) || evidence != tc.evidence {
			t.Errorf("%s, %s: fetched %v and cited %q, want %v and %q", tc.log, tc.nodes, fetched, evidence, tc.fetched, tc.evidence)
		}
	}
}

func TestTroubleIsNeverAFlake(t *testing.T) {
	const line = "mirror: connection refused\n"
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if _, err := w.Write([]byte(line)); errors.Join(err, w.Close()) != nil {
		t.Fatal("cannot pack the log")
	}
	withReport := func(open func() error) *run.Run {
		r := newRun(fstest.MapFS{"build-log.txt": {Data: []byte(line)}, "junit.xml": {Data: []byte("<testsuite/>")}})
		r.Files = opening{r.Files, func(name string) error {
			if name == "junit.xml" {
				return open()
			}
			return nil
		}}
		return r
	}
	noticed := logOnly(line)
	noticed.Notices = []run.Notice{{Text: "a listing was cut", Matters: true}}

	judge := compile(t, nil, refusedRule)
	if v := analyze(t, judge, withReport(func() error { return nil })); !v.Retest {
		t.Fatalf("the untroubled run earns no retest: %+v", v)
	}
	for name, r := range map[string]*run.Run{
		"truncated gzip":  logOnly(packed.String()[:packed.Len()-4]),
		"source's notice": noticed,
		"unavailable":     withReport(func() error { return fmt.Errorf("503: %w", run.ErrUnavailable) }),
		"panic":           withReport(func() error { panic("broken") }),
	} {
		v := analyze(t, judge, r)
		if v.Class != rules.Unknown || v.Retest || v.Complete || len(v.Notices) != 1 || (v.Unavailable != nil) != (name == "unavailable") {
			t.Errorf("%s: got %+v", name, v)
		}
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := compile(t, nil, refusedRule).Analyze(ctx, logOnly("x")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

type maskOne string

func (secret maskOne) Mask(text string) string {
	return strings.ReplaceAll(text, string(secret), "***")
}

// The secret is slid across every place at which a line is cut.
func TestSecretsAreMaskedBeforeClipping(t *testing.T) {
	secret := strings.Repeat("Z", 40)
	judge := compile(t, maskOne(secret), refusedRule)
	for _, offset := range []int{0, 180, 480, 980, 4080, 16370, 200_000} {
		pad := strings.Repeat("x ", offset/2)
		r := logOnly(pad + secret + " " + pad + secret + ": connection refused\n")
		r.Job, r.FailedSteps = pad+secret, []string{pad + secret}
		e, err := judge.Explain(t.Context(), r, "")
		if err != nil {
			t.Fatal(err)
		}
		v := e.Verdict
		if all := fmt.Sprint(*v, *v.Cause, e.Rules, *e.Rules[0].Match.At); strings.Contains(all, "Z") {
			t.Errorf("at %d, part of the secret shows: %s", offset, all)
		}
		if text := v.Cause.Text; len(text) > 1000 || !strings.Contains(text, "***: connection refused") || v.Findings[0].Title != "Refused by ***" {
			t.Errorf("at %d, the title is %q and the cause %q", offset, v.Findings[0].Title, text)
		}
	}
}

func TestVerdictDoesNotDependOnScheduling(t *testing.T) {
	files := fstest.MapFS{"build-log.txt": {Data: []byte("stalled\n")}}
	for i := range 30 {
		files[fmt.Sprintf("pods/%02d.log", i)] = &fstest.MapFile{Data: bytes.Repeat([]byte("slow\n"), 1+i)}
	}
	judge := compile(t, nil, `
version: 1
packs: []
rules:
  - {id: slow, title: T, class: product, match: {all: [{contains: stalled}, {contains: slow, min_count: 5, files: ['pods/*']}]}}
`)
	verdicts := make([]*verdict.Verdict, 8)
	var wg sync.WaitGroup
	for i := range verdicts {
		wg.Go(func() { verdicts[i], _ = judge.Analyze(t.Context(), newRun(files)) })
	}
	wg.Wait()
	if f := verdicts[0].Findings[0]; f.Count != 1+30*31/2 || f.Evidence[1].File != "pods/04.log" {
		t.Errorf("got %+v", f)
	}
	for _, v := range verdicts {
		if !reflect.DeepEqual(v, verdicts[0]) {
			t.Errorf("got both %+v and %+v", v, verdicts[0])
		}
	}
}

func TestExplainingAnUnknownRule(t *testing.T) {
	if _, err := compile(t, nil, refusedRule).Explain(t.Context(), logOnly("x"), "refsued"); err == nil {
		t.Error("got no error")
	}
}

func BenchmarkAnalyze(b *testing.B) {
	for name, lines := range map[string]string{
		"quiet":              "compiling package number 12 of the example project\n",
		"every line matches": "mirror.example: connection refused\n",
		"verbose tests":      "=== RUN   TestOpen\n--- PASS: TestOpen (0.00s)\n",
	} {
		b.Run(name, func(b *testing.B) {
			log := strings.Repeat(lines, 64<<20/len(lines))
			judge, r := compile(b, nil, refusedRule), logOnly(log)
			b.SetBytes(int64(len(log)))
			b.ReportAllocs()
			for b.Loop() {
				analyze(b, judge, r)
			}
		})
	}
}

func TestAGeneralRootCauseSparesTheRuleThatReplacedItsSymptom(t *testing.T) {
	set, err := rules.Load(rules.Source{Name: "own.yaml", Text: []byte(`
packs: []
rules:
  - {id: root, title: Root, class: product, general: true, symptoms: stuck, match: {contains: pump is stuck}}
  - {id: stuck, title: Stuck, class: product, match: {contains: pump is stuck}}
`)})
	if err != nil {
		t.Fatal(err)
	}
	judge, err := triage.Compile(set, nil)
	if err != nil {
		t.Fatal(err)
	}
	v := analyze(t, judge, &run.Run{Logs: []run.Log{{Name: "log"}}, Files: run.FS(fstest.MapFS{"log": {Data: []byte("the pump is stuck\n")}})})
	if got := v.Failures[0].Rule; got != "stuck" {
		t.Errorf("explained by %q, want the user's rule", got)
	}
}

func TestTestNGsResultsCountOnceBesideSurefires(t *testing.T) {
	const surefire = `<testsuite><testcase classname="shop.CartTest" name="total[2](1)"><failure message="expected 30"/></testcase></testsuite>`
	for method, want := range map[string]int{"total": 1, "tax": 2} {
		testNG := `<testng-results total="1" failed="1"><suite><test><class name="shop.CartTest"><test-method name="` + method +
			`" status="FAIL"><exception class="java.lang.AssertionError"/></test-method></class></test></suite></testng-results>`
		r := newRun(fstest.MapFS{
			"build-log.txt":              {Data: []byte("BUILD FAILURE\n")},
			"reports/TEST-TestSuite.xml": {Data: []byte(surefire)},
			"reports/testng-results.xml": {Data: []byte(testNG)},
		})
		r.Reports = []string{"reports/*.xml"}
		if v := analyze(t, compile(t, nil), r); v.Tests.Failed != want || len(failedTests(v)) != want {
			t.Errorf("with %s in TestNG's results, %d tests failed, named %q; want %d", method, v.Tests.Failed, failedTests(v), want)
		}
	}
}
