package github

import "github.com/citriage/ci-triage/internal/secret"

// MaskName hides the secrets in the name of a job, a workflow or a status. A
// matrix's values are part of a job's name. Names are masked as they arrive,
// since they go into keys and ids as well as into what is shown.
func MaskName(name string) string { return (*secret.Masker)(nil).Mask(name) }
