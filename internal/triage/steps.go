package triage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/outline"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/internal/verdict"
)

// failedSteps reconciles what the job's logs and its CI system say of the
// steps that failed. There is always one: at the least, the job itself.
func (a *analysis) failedSteps() []*failure {
	var steps []*failure
	var epilogue *passage
	marked := false
	for _, l := range a.logs {
		if l.Step != "" {
			continue
		}
		for _, s := range l.Steps {
			steps = append(steps, newStep(l, s))
			marked = marked || s.Marked
		}
		if len(l.Epilogue) > 0 {
			epilogue = &passage{file: l.Name, lines: l.Epilogue}
		}
	}
	steps = a.addStepLogs(steps, marked)
	steps = a.nameSteps(steps)
	if len(steps) == 0 {
		steps = []*failure{{}}
	}
	// An epilogue mixes the errors of all failed steps, so it speaks only for a lone one.
	if epilogue != nil && len(steps) == 1 {
		steps[0].passages = append(steps[0].passages, epilogue)
	}
	for _, s := range steps {
		s.kind = verdict.FailedStep
		if s.name == "" {
			s.kind = verdict.FailedJob
		}
	}
	return steps
}

func newStep(l *jobLog, s outline.Step) *failure {
	step := &failure{name: cmp.Or(l.Step, s.Name)}
	step.passages = []*passage{{file: l.Name, lines: s.Output, log: l, from: s.From, to: s.To, cut: l.tally.cut}}
	for _, t := range s.Tests {
		step.tests = append(step.tests, &failure{
			name: t.Name, kind: verdict.FailedTest, step: step, consequence: t.Wrapper,
			at:       place{file: l.Name, index: t.At.Index, number: t.At.Number, text: t.At.Text},
			passages: []*passage{{file: l.Name, lines: t.Output, cut: l.tally.cut}},
		})
	}
	return step
}

// addStepLogs adds the steps that have a log of their own. The job's log often
// holds a copy, and the two then become one failure.
func (a *analysis) addStepLogs(steps []*failure, marked bool) []*failure {
	var own []*failure
	for _, l := range a.logs {
		if l.Step != "" {
			own = append(own, newStep(l, l.Steps[0]))
		}
	}
	if len(own) > 0 && !marked {
		// The job's log does not say where one step's copy ends and the next begins.
		if len(own) == 1 && len(steps) > 0 {
			own[0].absorb(steps[0])
		}
		return own
	}
	merged := map[*failure]bool{}
	for _, step := range own {
		i := slices.IndexFunc(steps, func(s *failure) bool { return !merged[s] && sameStep(s.name, step.name) })
		if i < 0 {
			steps = append(steps, step)
		} else {
			step.absorb(steps[i])
			steps[i] = step
		}
		merged[step] = true
	}
	return steps
}

// sameStep allows for one name being qualified by the test that it is part of.
func sameStep(a, b string) bool {
	a, b = "-"+strings.ReplaceAll(a, "/", "-"), "-"+strings.ReplaceAll(b, "/", "-")
	return strings.HasSuffix(a, b) || strings.HasSuffix(b, a)
}

// absorb takes in a second account of a step.
func (f *failure) absorb(copied *failure) {
	f.passages = append(f.passages, copied.passages...)
	for _, t := range copied.tests {
		if !slices.ContainsFunc(f.tests, func(own *failure) bool { return own.name == t.name && own.at.file != t.at.file }) {
			t.step = f
			f.tests = append(f.tests, t)
		}
	}
}

// nameSteps gives steps the names that the CI system lists, in order: a log may
// show only their commands. A listed step that the logs lack is added.
func (a *analysis) nameSteps(steps []*failure) []*failure {
	listed := slices.DeleteFunc(slices.Clone(a.run.FailedSteps), func(name string) bool {
		return slices.ContainsFunc(steps, func(s *failure) bool { return s.name != "" && (sameStep(s.name, name) || "Run "+s.name == name) })
	})
	unlisted := slices.DeleteFunc(slices.Clone(steps), func(s *failure) bool {
		return s.name != "" && slices.ContainsFunc(a.run.FailedSteps, func(name string) bool { return sameStep(s.name, name) || "Run "+s.name == name })
	})
	// With more in the log than in the list, some were allowed to fail. Those
	// came first, as a step that is not allowed to fail ends the job's work.
	unlisted = unlisted[max(0, len(unlisted)-len(listed)):]
	for i, name := range listed {
		if i < len(unlisted) {
			unlisted[i].name = name
		} else {
			steps = append(steps, &failure{name: name})
		}
	}
	return steps
}

// logEnd returns the end of the main log, if no step of it is marked as failed.
func (a *analysis) logEnd() (file string, lines []scan.Line) {
	if len(a.logs) == 0 {
		return "", nil
	}
	return a.logs[0].Name, a.logs[0].End
}
