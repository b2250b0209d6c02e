package rules

import "time"

// Policy says what the bot does on a pull request, with defaults applied.
type Policy struct {
	Comment    CommentMode
	Labels     bool
	IgnoreJobs []Pattern
	Gates      []Pattern // jobs that only sum up others
	Retest     RetestPolicy
}

// CommentMode says which failures earn a comment.
type CommentMode string

// The comment modes.
const (
	CommentAlways CommentMode = "always"
	CommentKnown  CommentMode = "known" // only when a rule explains a failure
	CommentNever  CommentMode = "never"
)

// RetestPolicy bounds automatic retests.
type RetestPolicy struct {
	Enabled      bool
	MaxPerJob    int           // on one head commit
	MaxPerCommit int           // all jobs together
	Delay        time.Duration // before each retest of a job but the first
}
