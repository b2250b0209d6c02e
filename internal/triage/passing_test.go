package triage_test

import (
	"context"
	"io/fs"
	"reflect"
	"strings"
	"testing"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/triage"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// The rules and logs are composed.
const passingRules = `version: 1
packs: []
rules:
  - {id: probe, title: A probe broke, class: code, match: {regex: 'probe \w+ is broken'}}
  - {id: counted, title: Checks failed, class: code, match: {regex: 'checks: \d+ bad'}}
  - {id: lease, title: No lease, class: infra, match: {regex: 'no lease, status \d+'}}
`

func analyzeWith(t *testing.T, judge *triage.Judge, r *run.Run, passing triage.Passing) *verdict.Verdict {
	t.Helper()
	v, err := judge.AnalyzeWith(t.Context(), r, passing)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func passed(log string) triage.Passing {
	return triage.Passing{Open: func(context.Context) *run.Run { return logOnly(log) }}
}

func TestWhatAPassPrintedIsNoCause(t *testing.T) {
	judge := compile(t, nil, passingRules)
	long := strings.Repeat("working\n", 12_000)
	for _, c := range []struct {
		name, failed, passed string
		untrusted            bool
		class                rules.Class
		retest               bool
		cause                string
	}{
		{name: "line", failed: "the seal is torn\nerror: no tty after 31ms\n", passed: "error: no tty after 2s\n", class: rules.Unknown, cause: "the seal is torn"},
		{name: "code rule", failed: "probe a is broken\nthe seal is torn\n", passed: "probe a is broken\n", class: rules.Unknown, cause: "the seal is torn"},
		{name: "early hit", failed: "probe a is broken\n" + long + "the seal is torn\n", passed: "probe a is broken\nworking\n", class: rules.Unknown, cause: "the seal is torn"},
		{name: "next hit", failed: "probe a is broken\nprobe b is broken\n", passed: "probe a is broken\n", class: rules.Code, cause: "probe b is broken"},
		{name: "excuse", failed: "no lease, status 503\nthe seal is torn\n", passed: "no lease, status 503\n", class: rules.Unknown, cause: "the seal is torn"},
		{name: "count", failed: "checks: 3 bad\n", passed: "checks: 0 bad\n", class: rules.Code, cause: "checks: 3 bad"},
		{name: "status", failed: "no lease, status 503\n", passed: "no lease, status 200\n", class: rules.Infra, retest: true, cause: "no lease, status 503"},
		{name: "no new retest", failed: "probe a is broken\nno lease, status 503\n", passed: "probe a is broken\n", class: rules.Infra, cause: "no lease, status 503"},
		{name: "untrusted class", failed: "probe a is broken\nno lease, status 503\n", passed: "probe a is broken\n", untrusted: true, class: rules.Code, cause: "probe a is broken"},
		{name: "untrusted line", failed: "the seal is torn\nerror: no tty\n", passed: "error: no tty\n", untrusted: true, class: rules.Unknown, cause: "the seal is torn"},
	} {
		t.Run(c.name, func(t *testing.T) {
			passing := passed(c.passed)
			passing.Untrusted = c.untrusted
			v, alone := analyzeWith(t, judge, logOnly(c.failed), passing), analyze(t, judge, logOnly(c.failed))
			if v.Class != c.class || v.Retest != c.retest || v.Cause.Text != c.cause {
				t.Errorf("got %s, retest %t, for %q", v.Class, v.Retest, v.Cause.Text)
			}
			if v.Fingerprint != alone.Fingerprint || v.Failures[0].Fingerprint != alone.Failures[0].Fingerprint {
				t.Error("the passing log changed a fingerprint")
			}
		})
	}
}

func TestAnUnrelatedPassChangesNothing(t *testing.T) {
	judge := compile(t, nil, knownFlake)
	for _, c := range realCases(t, "broken/*", "outages/*", "flaky/*") {
		v := analyzeWith(t, judge, logOnly(c.output), passed("all is well\n"))
		if v.Passing == "" {
			t.Errorf("%s: the verdict does not name the passing run", c.name)
		}
		if v.Passing = ""; !reflect.DeepEqual(v, analyze(t, judge, logOnly(c.output))) {
			t.Errorf("%s: the verdict changed", c.name)
		}
	}
}

func TestAPassIsSoughtOnlyForAWeakVerdict(t *testing.T) {
	judge := compile(t, nil, passingRules)
	for log, want := range map[string]bool{"the seal is torn\n": true, "probe a is broken\n": false, "": false} {
		sought := false
		analyzeWith(t, judge, logOnly(log), triage.Passing{IfWeak: true, Open: func(context.Context) *run.Run { sought = true; return nil }})
		if sought != want {
			t.Errorf("for %q a pass was sought: %t", log, sought)
		}
	}
}

func TestAnUnreadablePassIsOnlyANotice(t *testing.T) {
	judge := compile(t, nil, passingRules)
	gone := &run.Run{Logs: []run.Log{{Name: "job.log"}}, Files: run.Unreachable(fs.ErrNotExist)}
	for _, pass := range []*run.Run{gone, logOnly(""), logOnly("\x1f\x8b\x08\x00 cut short")} {
		v := analyzeWith(t, judge, logOnly("no lease, status 503\n"), triage.Passing{Open: func(context.Context) *run.Run { return pass }})
		if !v.Retest || !v.Complete || v.Passing != "" || !anyContains(v.Notices, "the passing run was not used") {
			t.Errorf("got %+v", v)
		}
	}
}
