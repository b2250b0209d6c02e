package dashboard

// This file turns a filter of runs into an address, and back. A count links to
// the very filter that it counts.

import (
	"net/url"
	"strings"

	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// A count is a number of runs, with the address of their list.
type count struct {
	N    int
	Link string
}

func (v visit) count(n int, f store.Filter) count { return count{n, v.runsLink(f)} }

func (v visit) runsLink(f store.Filter) string {
	q := url.Values{}
	set := func(holds bool, pairs ...string) {
		for i := 0; holds && i < len(pairs); i += 2 {
			q.Set(pairs[i], pairs[i+1])
		}
	}
	if job := f.Job; job != nil {
		set(true, "job", job.Name, "repo", job.Repository, "workflow", job.Workflow)
	}
	if f.Scope != nil {
		set(true, "repo", f.Scope.Only())
	}
	if f.Lead != nil {
		set(true, "lead", f.Lead.ID())
		set(f.Lead.Origin() != "", "from", f.Lead.Origin())
	}
	if f.Test != nil {
		set(true, "test", f.Test.Name, "suite", f.Test.Suite)
	}
	if f.Versions != nil {
		set(true, "older", f.Versions[0], "newer", f.Versions[1])
	}
	if f.Phase != nil {
		set(true, "phase", string(*f.Phase))
	}
	set(f.Class != "", "class", string(f.Class))
	set(f.Failed, "failed", "1")
	set(f.Rule != "", "rule", f.Rule.ID())
	set(f.Rule.Origin() != "", "from", f.Rule.Origin())
	set(f.Role != "", "role", string(f.Role))
	set(f.Fingerprint != "" || f.NoCause, "fingerprint", f.Fingerprint)
	set(f.Leg != "", "leg", string(f.Leg))
	return v.address("runs", q)
}

// filter is the inverse of runsLink.
func (v visit) filter() store.Filter {
	f := store.Filter{
		Since: v.since, Job: v.job(), Class: rules.Class(v.Get("class")), Failed: v.Has("failed"), Role: verdict.Role(v.Get("role")),
		Fingerprint: v.fingerprint(), NoCause: v.Has("fingerprint") && v.fingerprint() == "", Leg: verdict.Leg(v.Get("leg")),
	}
	if v.Has("repo") && f.Job == nil {
		f.Scope = new(store.In(v.Get("repo")))
	}
	if v.Get("rule") != "" {
		f.Rule = v.ruleKey("rule")
	}
	if v.Has("lead") {
		f.Lead = new(v.ruleKey("lead"))
	}
	if v.Has("test") {
		f.Test = &verdict.TestID{Suite: v.Get("suite"), Name: v.Get("test")}
	}
	if v.Has("older") || v.Has("newer") {
		f.Versions = &[2]string{v.Get("older"), v.Get("newer")}
	}
	if v.Has("phase") {
		f.Phase = new(rules.Phase(v.Get("phase")))
	}
	return f
}

func (v visit) ruleKey(name string) store.RuleKey {
	return store.NewRuleKey(v.Get(name), v.Get("from"))
}

func (v visit) ruleLink(key store.RuleKey) string {
	if key.Origin() == "" {
		return v.link("rule", "id", key.ID())
	}
	return v.link("rule", "id", key.ID(), "from", key.Origin())
}

func (v visit) testLink(repository string, test verdict.TestID) string {
	return v.link("test", "repo", repository, "suite", test.Suite, "name", test.Name)
}

// describe says in words what a filter asks for besides a class, or returns "".
func describe(f store.Filter) string {
	var parts []string
	say := func(holds bool, text func() string) {
		if holds {
			parts = append(parts, text())
		}
	}
	say(f.Job != nil, func() string { return "of " + f.Job.String() })
	say(f.Scope != nil && f.Scope.Only() != "", func() string { return "in " + f.Scope.Only() })
	say(f.Versions != nil, func() string { return "of a rollback, " + versions(f.Versions[0], f.Versions[1]) })
	say(f.Failed, func() string { return "that failed" })
	say(f.Phase != nil && *f.Phase != "", func() string { return "that failed in " + string(*f.Phase) })
	say(f.Leg != "", func() string { return legName(f.Leg) })
	say(f.Test != nil, func() string { return "in which " + f.Test.Name + " failed" })
	say(f.Rule != "", func() string {
		return "in which rule " + f.Rule.ID() + map[verdict.Role]string{verdict.Cause: " explains a failure", verdict.Seen: " was only seen", "": " matched"}[f.Role]
	})
	say(f.Lead != nil && *f.Lead != "", func() string { return "whose class rule " + f.Lead.ID() + " decides" })
	say(f.Fingerprint != "", func() string { return "with the fingerprint " + f.Fingerprint })
	say(f.NoCause, func() string { return "with no cause line" })
	say(len(parts) > 0 && f.Class != "", func() string { return "of the class " + strings.ToLower(className(f.Class)) })
	return strings.Join(parts, ", ")
}
