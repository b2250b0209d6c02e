package verdict

import "time"

// A Bug is what a tracker says of the bug that a rule or a mark names. Of one that
// is private, or whose tracker is away, it has only the address.
type Bug struct {
	URL string `json:"url"`
	// Original is the address of the bug of which this one is a duplicate. The rest is then said of that.
	Original string    `json:"original,omitempty"`
	State    BugState  `json:"state,omitempty"`
	Status   string    `json:"status,omitempty"` // in the tracker's own word
	Closed   time.Time `json:"closed,omitzero"`
	Versions []string  `json:"fix_versions,omitempty"`
	// Lacking says why a run could not have had the fix.
	Lacking Lacking `json:"lacking,omitempty"`
}

// BugState says whether a bug has been dealt with.
type BugState string

// The states.
const (
	BugOpen      BugState = "open"
	BugFixed     BugState = "fixed"
	BugClosed    BugState = "closed"    // with no fix
	BugDuplicate BugState = "duplicate" // of one whose state is unknown
)

// Lacking is what in a run is older than a fix.
type Lacking string

// What may lack a fix.
const (
	CommitLacks  Lacking = "commit"
	ReleaseLacks Lacking = "release"
)

// IsClosed reports whether nobody is working on the bug any more.
func (b Bug) IsClosed() bool { return b.State == BugFixed || b.State == BugClosed }

// Describe says how the bug stands, as in "fixed on Mar 4, 2031". It has a stranger's text, and may be empty.
func (b Bug) Describe() string {
	text := string(b.State)
	if b.State == BugDuplicate {
		return "closed as a duplicate"
	}
	if b.State == BugClosed && b.Status != "" {
		text += " as " + b.Status
	} else if b.State == BugOpen && b.Status != "" {
		text += ": " + b.Status
	}
	if b.IsClosed() && !b.Closed.IsZero() {
		text += " on " + b.Closed.UTC().Format("Jan 2, 2006")
	}
	return text
}

// Issues returns what names the bugs of the verdict's causes and marks, each once.
func (v *Verdict) Issues() (issues []string) {
	seen := map[string]bool{"": true}
	add := func(issue string) {
		if !seen[issue] {
			seen[issue], issues = true, append(issues, issue)
		}
	}
	for _, f := range v.Causes() {
		add(f.Issue)
	}
	for _, f := range v.Failures {
		if f.History != nil && f.History.Mark != nil {
			add(f.History.Mark.Issue)
		}
	}
	return issues
}
