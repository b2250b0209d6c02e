package failure

import (
	"cmp"
	"slices"

	"github.com/citriage/ci-triage/internal/pattern"
	"github.com/citriage/ci-triage/internal/scan"
)

// An account is what the CI system itself says of one failed step, in its closing
// summary or in a report of its own. It outlasts a log that was cut or withheld.
type account struct {
	step, stage string
	output      *Output
}

// accounts returns one for each step that the CI system names, in the order of their stages.
func (fi *Finder) accounts(in Input) (all []account) {
	for _, l := range in.Logs {
		all = fi.appendAccounts(all, l.Name, l.Epilogue)
	}
	for _, r := range in.Reports {
		for _, t := range r.Failed {
			if fi.restatingTests.Match(t.Name) {
				all = fi.appendAccounts(all, r.Name, t.Output)
			}
		}
	}
	slices.SortStableFunc(all, func(x, y account) int {
		return cmp.Compare(slices.Index(fi.stages, x.stage), slices.Index(fi.stages, y.stage))
	})
	return all
}

// appendAccounts divides some lines among the steps that they name. A step keeps its first account.
func (fi *Finder) appendAccounts(all []account, file string, lines []scan.Line) []account {
	var stage string
	open := new(Output)
	for _, l := range lines {
		stage = cmp.Or(capture(fi.accountLines, "stage", l.Text), stage)
		if step := capture(fi.accountLines, "name", l.Text); step != "" {
			open = &Output{File: file, Epilogue: true}
			if !slices.ContainsFunc(all, func(a account) bool { return a.step == step }) {
				all = append(all, account{step, stage, open})
			}
		}
		open.Lines = append(open.Lines, l)
	}
	return all
}

func capture(patterns pattern.List, group, line string) string {
	for _, p := range patterns {
		if text := p.Capture(group, line); text != "" {
			return text
		}
	}
	return ""
}

// addAccounts gives each step its account, and adds the steps that the logs lack.
// Those with an account come first: they are the ones that failed the job.
func (fi *Finder) addAccounts(steps []*Failure, accounts []account) []*Failure {
	if len(steps) == 1 && steps[0].Name == "" {
		steps[0].Name = accounts[0].step
		fi.endAtOtherAccount(steps[0])
	}
	var named []*Failure
	for _, a := range accounts {
		step := &Failure{Name: a.step}
		i := slices.IndexFunc(steps, func(s *Failure) bool { return s.Name == a.step })
		if i < 0 {
			i = slices.IndexFunc(steps, func(s *Failure) bool { return s.Name != "" && sameStep(s.Name, a.step) })
		}
		if i >= 0 {
			step = steps[i]
			steps = slices.Delete(steps, i, i+1)
		}
		step.Stage, step.Outputs = a.stage, append(step.Outputs, a.output)
		named = append(named, step)
	}
	return append(named, steps...)
}

// endAtOtherAccount cuts the output of a step that no marker bounds, where the
// account of another step begins.
func (fi *Finder) endAtOtherAccount(step *Failure) {
	for _, o := range step.Outputs {
		i := slices.IndexFunc(o.Lines, func(l scan.Line) bool {
			name := capture(fi.accountLines, "name", l.Text)
			return name != "" && name != step.Name
		})
		if i > 0 {
			o.Lines, o.To = o.Lines[:i], o.Lines[i-1].Index
		}
	}
}
