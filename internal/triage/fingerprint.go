package triage

import (
	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/signature"
	"github.com/citriage/ci-triage/internal/verdict"
)

// fingerprint returns the run's: that of the failure which decides its class.
func (c conclusion) fingerprint(lead *failure.Failure) string {
	return c.fingerprintOf(lead, c.message(lead))
}

// fingerprintOf hashes what failed and what it said, without what varies between
// runs. A step's name is left out, as one fault strikes many steps; and a line
// such as "exit code 1" says nothing, as any step may end with it.
func (c conclusion) fingerprintOf(f *failure.Failure, m message) string {
	said := c.quoter.Text(m.body(), m.Matched)
	if m.out != nil && m.out.Kinds[m.at].Has(cause.Echo) || m.File == "" && len(c.Causes(f)) == 0 {
		said = ""
	}
	if f.IsTest() || f.Kind == verdict.FailedSuite {
		return signature.Combine(c.quoter.Name(f.Suite), c.quoter.Name(f.Name), said)
	}
	return signature.Combine(said)
}
