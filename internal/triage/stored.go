package triage

import (
	"cmp"
	"context"
	"encoding/xml"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/phase"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// AnalyzeStored judges a run again from the lines that its verdict quotes. Those are too few to
// overrule the built-in rules with themselves, or to earn a retest. So only a file's rules
// take a failure over, and one that the judge no longer has gives it up. It changes nothing that was shares.
func (j *Judge) AnalyzeStored(ctx context.Context, was *verdict.Verdict, started time.Time) (*verdict.Verdict, error) {
	v := *was
	v.Failures = slices.Clone(was.Failures)
	var taken []verdict.Finding
	changed := false
	for i, f := range v.Failures[:min(len(v.Failures), verdict.MaxWeighed)] {
		if f.Consequence {
			continue
		}
		found, err := j.explainStored(ctx, was, f, started)
		switch {
		case err != nil:
			return nil, err
		case found != nil:
			taken = append(taken, *found)
			f.Rule, f.Class = found.Rule, found.Class
		case f.Rule != "" && !j.rules.Has(f.Rule):
			f.Rule, f.Class = "", rules.Unknown
		default:
			continue
		}
		f.Retest = verdict.RetestForbidden
		v.Failures[i], changed = f, true
	}
	if !changed {
		return was, nil
	}
	v.Findings, v.Class = j.storedFindings(was, v.Failures, taken), rules.Infra
	if !v.Complete {
		v.Class = rules.Unknown
	}
	for _, f := range v.Failures {
		if !f.Consequence && verdict.Gravity(f.Class) > verdict.Gravity(v.Class) {
			v.Class = f.Class
		}
	}
	v.Retest, v.Reason, v.FromStored = false, "it was judged again from its stored lines alone", true
	v.Blame = insight.Weigh(v, verdict.Facts{}).Blame
	return &v, nil
}

// explainStored returns the finding of a file's rule that explains one stored failure, or nil.
func (j *Judge) explainStored(ctx context.Context, was *verdict.Verdict, f verdict.Failure, started time.Time) (*verdict.Finding, error) {
	files := j.newReader(storedRun(was, f, started))
	files.situation = new(phase.Of(was))
	v, _, err := j.judge(ctx, files)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(v.Failures, func(now verdict.Failure) bool {
		return !now.Consequence && (f.Kind != verdict.FailedTest || now.Name == f.Name)
	})
	found, explained := verdict.Finding{}, false
	if at >= 0 {
		found, explained = v.Finding(v.Failures[at].Rule)
	}
	if !explained || found.Origin == verdict.BuiltIn {
		return nil, nil
	}
	quoted := was.Quoted()
	for i, line := range found.Evidence {
		line.Number = 0 // the place is lost unless the text is found
		if at := slices.IndexFunc(quoted, func(l run.Line) bool { return l.Text == line.Text }); at >= 0 {
			line = quoted[at]
		}
		found.Evidence[i] = line
	}
	// What was not stored may hold a real failure, so an excuse must be for the very line that tells of this one.
	before, _ := was.Finding(f.Rule)
	onMessage := slices.ContainsFunc(found.Evidence, func(l run.Line) bool {
		return says(l, f) || f.Kind == verdict.FailedTest || was.Cause != nil && l.Text == was.Cause.Text
	})
	if (found.Class == rules.Flake || found.Class == rules.Infra) && (!onMessage || before.IsStatic()) {
		return nil, nil
	}
	return new(found.Narrowing(before)), nil
}

// says reports whether a line is a failure's message.
func says(l run.Line, f verdict.Failure) bool { return strings.TrimSpace(l.Text) == f.Message }

// storedRun makes a run of one failure from a verdict's quoted lines.
func storedRun(v *verdict.Verdict, f verdict.Failure, started time.Time) *run.Run {
	const log, report = "stored.log", "stored.xml"
	r, files := &run.Run{Job: v.Job, Started: started}, fstest.MapFS{log: {}}
	own, isOwn := cmp.Or(f.Log.File, cmp.Or(v.Cause, new(run.Line)).File), v.Blamed().TestID() == f.TestID()
	output := ""
	for _, line := range v.Quoted() {
		name := line.File
		switch {
		case name == "":
			r.Status += line.Text + "\n"
			continue
		case name == own && f.Kind == verdict.FailedTest && (says(line, f) || isOwn && slices.Contains(v.Excerpt, line)):
			output += line.Text + "\n"
			continue
		case name == own && (isOwn || says(line, f) || !slices.Contains(v.Excerpt, line)):
			name = log
		}
		files[name] = &fstest.MapFile{Data: append(cmp.Or(files[name], new(fstest.MapFile)).Data, line.Text+"\n"...)}
	}
	r.Files, r.Logs = run.FS(files), []run.Log{{Name: log}}
	switch f.Kind {
	case verdict.FailedTest:
		var suite struct {
			XMLName xml.Name `xml:"testsuite"`
			Case    struct {
				Name    string `xml:"name,attr"`
				Class   string `xml:"classname,attr"`
				Failure string `xml:"failure"`
			} `xml:"testcase"`
		}
		suite.Case.Name, suite.Case.Class, suite.Case.Failure = f.Name, f.Suite, output
		text, _ := xml.Marshal(suite) // of strings, so it cannot fail
		files[report], r.Reports = &fstest.MapFile{Data: text}, []string{report}
	case verdict.FailedStep:
		r.Logs[0].Step = f.Name
	}
	return r
}

// storedFindings lists the causes that some failures have now, the gravest first, and then what is only seen.
func (j *Judge) storedFindings(was *verdict.Verdict, failures []verdict.Failure, taken []verdict.Finding) []verdict.Finding {
	all := []verdict.Finding{}
	for _, f := range slices.Concat(taken, was.Findings) {
		if !j.rules.Has(f.Rule) || slices.ContainsFunc(all, func(listed verdict.Finding) bool { return listed.Rule == f.Rule }) {
			continue
		}
		if !slices.ContainsFunc(failures, func(failure verdict.Failure) bool { return failure.Rule == f.Rule }) {
			f.Role = verdict.Seen
		}
		all = append(all, f)
	}
	rank := func(f verdict.Finding) int {
		if f.Role == verdict.Seen {
			return -1
		}
		return verdict.Gravity(f.Class)
	}
	slices.SortStableFunc(all, func(a, b verdict.Finding) int { return rank(b) - rank(a) })
	return all
}
