package cli

import (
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
