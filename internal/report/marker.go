package report

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/citriage/ci-triage/internal/pull"
)

// Hidden markers tell our comments apart. Anyone can paste one, so they mean
// something only in a comment of ours. Later releases must read them all.
const (
	markerStart = "<!-- ci-triage:"
	// SummaryMarker begins the pull request's one comment.
	SummaryMarker = markerStart + "summary -->"
)

var statePattern = regexp.MustCompile(`(?m)^` + markerStart + `state (\S*) -->\r?$`)

// Marked reports whether a comment carries any marker, outside a quotation.
func Marked(body string) bool {
	return strings.HasPrefix(body, markerStart) || strings.Contains(body, "\n"+markerStart)
}

func stateMarker(packed string) string { return markerStart + "state " + packed + " -->" }

// PackedState returns the state that a rendered Comment holds.
func PackedState(body string) (packed string, ok bool) {
	found := statePattern.FindAllStringSubmatch(body, 2)
	if len(found) != 1 {
		return "", false
	}
	return found[0][1], true
}

// RetestMarker stands for the retest of a job's failed run.
func RetestMarker(job *pull.Job) string {
	sum := sha256.Sum256([]byte(job.Key + "\n" + job.Run))
	return fmt.Sprintf("%sretest %x -->", markerStart, sum[:8])
}

// RetestComment returns the comment that has Prow run jobs again. It holds no
// text of a stranger's but the names, which have been checked.
func RetestComment(jobs []*pull.Job) string {
	var commands, markers strings.Builder
	for _, job := range jobs {
		commands.WriteString("/test " + job.Prow.TestName + "\n")
		markers.WriteString("\n" + RetestMarker(job))
	}
	return commands.String() + markers.String()
}

// ReplyMarker begins the reply to a comment.
func ReplyMarker(comment int64) string { return fmt.Sprintf("%sreply %d -->", markerStart, comment) }

// Markers of the replies that anyone can draw, which are rate-limited.
const (
	HelpMarker    = markerStart + "help -->"
	RefusalMarker = markerStart + "refusal -->"
)

// TrackingMarker begins the tracking issue of a watched job.
func TrackingMarker(job string) string {
	sum := sha256.Sum256([]byte(job))
	return fmt.Sprintf("%stracking %x -->", markerStart, sum[:8])
}
