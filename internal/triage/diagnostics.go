package triage

import (
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/signature"
	"github.com/citriage/ci-triage/internal/verdict"
)

// maxDiagnostics bounds the errors that are listed for one failure.
const maxDiagnostics = 50

// diagnostics lists the errors of which a failure is made, so that history can
// tell one that was there before from a new one beside it: a step's or a suite's
// diagnoses, or the events of a summary test. The last stands for any beyond the limit.
func (c conclusion) diagnostics(f *failure.Failure) []verdict.Diagnostic {
	var all []verdict.Diagnostic
	for _, m := range c.errorLines(f) {
		d := verdict.Diagnostic{Message: strings.TrimSpace(c.quoter.Text(m.body(), m.Matched)), Log: c.logPlace(m.Place)}
		if len(all) == maxDiagnostics {
			last := &all[len(all)-1]
			last.Fingerprint = signature.Join(last.Fingerprint, signature.Combine(d.Message))
			continue
		}
		if !f.IsTest() {
			d.Location = c.quotable(c.locations.Find(ownReport(m), 0, f.Suite))
		}
		d.Fingerprint = signature.Combine(d.Location.File, d.Message)
		repeats := func(e verdict.Diagnostic) bool { return e.Message == d.Message && e.Location == d.Location }
		if d.Fingerprint != "" && !slices.ContainsFunc(all, repeats) {
			all = append(all, d)
		}
	}
	return all
}

func (c conclusion) errorLines(f *failure.Failure) (lines []message) {
	for _, event := range f.Events {
		lines = append(lines, c.message(event))
	}
	if f.IsTest() {
		return lines
	}
	for _, out := range f.Outputs {
		for _, entry := range out.Ledger {
			if entry.Kind == failure.Fault && entry.At >= 0 && out.Kinds[entry.At].Has(cause.Diagnosis|cause.Local) {
				lines = append(lines, message{entry.Place, out, entry.At})
			}
		}
	}
	return lines
}

// ownReport returns a diagnosis with the line after it, where some compilers put
// its place, unless that is another error.
func ownReport(m message) []string {
	lines := []string{m.Text}
	if next := m.at + 1; next < len(m.out.Lines) && !m.out.Kinds[next].IsError() {
		lines = append(lines, m.out.Lines[next].Text)
	}
	return lines
}
