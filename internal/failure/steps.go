package failure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/outline"
	"github.com/citriage/ci-triage/internal/verdict"
)

// failedSteps reconciles what the job's logs and its CI system say of the
// steps that failed. There is always one: at the least, the job itself.
func (fi *Finder) failedSteps(in Input) []*Failure {
	var steps []*Failure
	var epilogue *Output
	marked := false
	for _, l := range in.Logs {
		if l.Step != "" {
			continue
		}
		for _, s := range l.Steps {
			steps = append(steps, newStep(l, s))
			marked = marked || s.Marked
		}
		if len(l.Epilogue) > 0 {
			epilogue = &Output{File: l.Name, Lines: l.Epilogue, Epilogue: true}
		}
	}
	steps = addStepLogs(steps, in.Logs, marked)
	steps = nameSteps(steps, in.FailedSteps)
	if len(steps) == 0 {
		steps = []*Failure{{}}
	}
	if accounts := fi.accounts(in); len(accounts) > 0 {
		steps = fi.addAccounts(steps, accounts)
	} else if epilogue != nil && len(steps) == 1 { // undivided, it mixes the errors of all failed steps
		steps[0].Outputs = append(steps[0].Outputs, epilogue)
	}
	for _, s := range steps {
		s.Kind = verdict.FailedStep
		if s.Name == "" {
			s.Kind = verdict.FailedJob
		}
	}
	return steps
}

func newStep(l Log, s outline.Step) *Failure {
	if l.Overflow {
		s.Miscounts = nil // the tests that were not kept are a failure of their own
	}
	step := &Failure{Name: cmp.Or(l.Step, s.Name)}
	step.Outputs = []*Output{{File: l.Name, Lines: s.Output, From: s.From, To: s.To, Cut: l.Cut, ownLog: l.Step != "", step: s}}
	if len(s.Earlier) > 0 {
		step.Outputs[0].earlier = &Output{File: l.Name, Lines: s.Earlier, step: s}
	}
	add := func(t outline.Test, kind verdict.FailureKind) {
		step.Tests = append(step.Tests, &Failure{
			Name: t.Name, Alias: t.Alias, Suite: t.Suite, Kind: kind, Step: step, Consequence: t.Wrapper,
			At: place(l.Name, t.At), Outputs: []*Output{{File: l.Name, Lines: t.Output, Cut: l.Cut}},
		})
	}
	for _, t := range s.Tests {
		add(t, verdict.FailedTest)
	}
	for _, t := range s.Suites {
		add(t, verdict.FailedSuite)
	}
	return step
}

// addStepLogs adds the steps that have a log of their own. The job's log often
// holds a copy, and the two then become one failure.
func addStepLogs(steps []*Failure, logs []Log, marked bool) []*Failure {
	var own []*Failure
	for _, l := range logs {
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
	merged := map[*Failure]bool{}
	for _, step := range own {
		i := slices.IndexFunc(steps, func(s *Failure) bool { return !merged[s] && sameStep(s.Name, step.Name) })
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
func (f *Failure) absorb(copied *Failure) {
	f.Outputs = append(f.Outputs, copied.Outputs...)
	for _, t := range copied.Tests {
		if !slices.ContainsFunc(f.Tests, func(own *Failure) bool {
			return own.Name == t.Name && outline.MayShareSuite(own.Suite, t.Suite) && own.At.File != t.At.File
		}) {
			t.Step = f
			f.Tests = append(f.Tests, t)
		}
	}
}

// nameSteps gives steps the names that the CI system lists, in order: a log may
// show only their commands. A listed step that the logs lack is added.
func nameSteps(steps []*Failure, names []string) []*Failure {
	listed := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return slices.ContainsFunc(steps, func(s *Failure) bool { return s.Name != "" && (sameStep(s.Name, name) || "Run "+s.Name == name) })
	})
	unlisted := slices.DeleteFunc(slices.Clone(steps), func(s *Failure) bool {
		return s.Name != "" && slices.ContainsFunc(names, func(name string) bool { return sameStep(s.Name, name) || "Run "+s.Name == name })
	})
	// With more in the log than in the list, some were allowed to fail. Those
	// came first, as a step that is not allowed to fail ends the job's work.
	unlisted = unlisted[max(0, len(unlisted)-len(listed)):]
	for i, name := range listed {
		if i < len(unlisted) {
			unlisted[i].Name = name
		} else {
			steps = append(steps, &Failure{Name: name})
		}
	}
	return steps
}
