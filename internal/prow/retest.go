package prow

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

var testName = regexp.MustCompile(`^\w[\w./-]{0,252}$`)

// RetestName returns the NAME for which "/test NAME" reruns just the job behind
// a failed status, or an error that tells a person why there is none.
//
// context and job must come from the status itself, job by way of its URL, if it
// has one. A job can write its own metadata, which therefore only chooses among
// the names that they allow: the job, the context, or the context's last part.
func (m Metadata) RetestName(context, job string) (string, error) {
	if m.Context != "" && m.Context != context {
		return "", fmt.Errorf("the run reports to another context, %q", m.Context)
	}
	name := cmp.Or(job, context) // Prow's defaults: the command and the context are the job's name
	if m.RerunCommand != "" {
		var ok bool
		if name, ok = strings.CutPrefix(strings.TrimSpace(m.RerunCommand), "/test "); !ok {
			return "", fmt.Errorf("its rerun command %q is not /test NAME", m.RerunCommand)
		}
	} else if short, ok := strings.CutPrefix(context, "ci/prow/"); ok && (job == "" || strings.HasSuffix(job, "-"+short)) {
		name = short // ci-operator's convention
	}
	if strings.HasPrefix(job, name+"_") && testName.MatchString(name) && !allows(context, name) {
		// Istio's and Knative's NAME_REPO_BRANCH: the command has only NAME, which
		// the status does not vouch for, but the trigger takes the whole name too.
		name = job
	}
	if !testName.MatchString(name) || strings.EqualFold(name, "all") || name != job && !allows(context, name) {
		return "", fmt.Errorf("%q does not name this job alone", "/test "+name)
	}
	return name, nil
}

// allows reports whether name is a context or its last part.
func allows(context, name string) bool {
	return name == context || name == context[strings.LastIndex(context, "/")+1:]
}
