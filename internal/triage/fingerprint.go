package triage

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/signature"
	"github.com/citriage/ci-triage/internal/verdict"
)

// manyTests is how many tests must fail with one message for it to be their common cause.
const manyTests = 3

// fingerprint returns the run's: that of the failure which decides its class. Tests
// that run side by side fail in any order, so of those that one rule explains it is
// that of the message which most of them share, or else that of the first by name.
func (c conclusion) fingerprint(parts []*failure.Failure) string {
	lead := parts[0]
	if !lead.IsTest() {
		return c.fingerprintOf(lead, c.message(lead))
	}
	peers := slices.DeleteFunc(slices.Clone(parts), func(f *failure.Failure) bool {
		return f != lead && (!f.IsTest() || c.ruleID(f) != c.ruleID(lead) || c.saysLittle(f))
	})
	if len(peers) >= manyTests {
		tests := map[string]map[string]bool{} // by message
		for _, f := range peers {
			said := signature.Combine(c.telling(f, c.message(f)))
			if tests[said] == nil {
				tests[said] = map[string]bool{}
			}
			tests[said][f.Name] = true
			if n := len(tests[said]); said != "" && n >= manyTests && 2*n > len(peers) {
				return said
			}
		}
	}
	first := slices.MinFunc(peers, func(x, y *failure.Failure) int {
		return cmp.Or(cmp.Compare(x.Suite, y.Suite), cmp.Compare(x.Name, y.Name))
	})
	return c.fingerprintOf(first, c.message(first))
}

// ruleID names the leading rule of a failure, if it has one.
func (c conclusion) ruleID(f *failure.Failure) string {
	if causes := c.Causes(f); len(causes) > 0 {
		return causes[0].ID
	}
	return ""
}

// fingerprintOf hashes what failed and what it said, without what varies between
// runs. A step's name is left out, as one fault strikes many steps.
func (c conclusion) fingerprintOf(f *failure.Failure, m message) string {
	if f.IsTest() || f.Kind == verdict.FailedSuite {
		return signature.Combine(c.quoter.Name(f.Suite), c.quoter.Name(f.Name), c.telling(f, m))
	}
	return signature.Combine(c.telling(f, m))
}

// telling returns what of a message tells this failure from others. A line such as
// "exit code 1" has none of that, and neither has what leads up to the step's name.
func (c conclusion) telling(f *failure.Failure, m message) string {
	if m.out != nil && m.out.Kinds[m.at].Has(cause.Echo|cause.Timeout|cause.Vague) || m.File == "" && len(c.Causes(f)) == 0 {
		return ""
	}
	said := c.quoter.Text(m.body(), m.Matched)
	if _, after, named := strings.Cut(said, strconv.Quote(f.Name)); named && f.Stage != "" {
		return after
	}
	return said
}
