package verdict

import "github.com/citriage/ci-triage/internal/run"

// An Explanation shows how a verdict was reached.
type Explanation struct {
	Verdict *Verdict    `json:"verdict"`
	Files   []string    `json:"files"` // the artifacts that were read
	Rules   []RuleTrace `json:"rules"` // the rule asked for, else all that held or nearly held
}

// A RuleTrace shows how one rule fared.
type RuleTrace struct {
	Rule  string `json:"rule"`
	Role  Role   `json:"role"` // empty if it did not match
	Why   string `json:"why"`  // why it is a cause, was only seen, or did not apply
	Match Trace  `json:"match"`
}

// A Trace shows how one condition fared.
type Trace struct {
	Condition string    `json:"condition"` // as the rule file writes it, on one line
	Held      bool      `json:"held"`
	Note      string    `json:"note,omitempty"`    // such as "2 of the 3 lines needed"
	At        *run.Line `json:"at,omitempty"`      // where it hit
	Nearest   *run.Line `json:"nearest,omitempty"` // the line most like a pattern that missed
	Children  []Trace   `json:"children,omitempty"`
}
