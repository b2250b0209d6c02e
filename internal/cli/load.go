package cli

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/citriage/ci-triage/internal/rulebook"
	"github.com/citriage/ci-triage/internal/secret"
	"github.com/citriage/ci-triage/internal/triage"
	"github.com/citriage/ci-triage/rules"
)

// loadRules layers a rule file over the built-in packs. With an empty path it
// returns the packs alone.
func (Process) loadRules(path string) (*rules.Set, error) {
	sources, err := rulebook.ReadFile(path)
	if err != nil {
		return nil, inputError{err}
	}
	set, err := rules.LoadWithoutExamples(sources...)
	if err != nil {
		return nil, inputError{err}
	}
	return set, nil
}

// loadJudge is loadRules, compiled.
func (p Process) loadJudge(path string) (*triage.Judge, error) {
	set, err := p.loadRules(path)
	if err != nil {
		return nil, err
	}
	return triage.Compile(set, p.masker())
}

// masker hides known shapes of secret, and the credentials in our environment.
func (p Process) masker() *secret.Masker {
	var own []string
	for _, name := range []string{"GITHUB_TOKEN", "GH_TOKEN", "GH_ENTERPRISE_TOKEN", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"} {
		own = append(own, p.Getenv(name))
	}
	return secret.NewMasker(func() []string { return own })
}

// postponeCollection lets the heap reach 32 MB before it is first collected. Collecting
// a tiny heap again and again is much of the cost of loading the rules.
func postponeCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const percent = 800 // the first collection comes at this share of 4 MB
	usual := debug.SetGCPercent(percent)
	runtime.AddCleanup(new(*int), func(usual int) { debug.SetGCPercent(usual) }, usual)
}
