package report

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/citriage/ci-triage/internal/verdict"
)

// JSON writes a verdict as one document. The verdicts of other jobs that failed
// in the same workflow run go under other_jobs, and the document then asks for a
// retest, puts the blame elsewhere, and calls itself complete, only if they all do.
func JSON(w io.Writer, v *verdict.Verdict, others ...*verdict.Verdict) error {
	document := struct {
		verdict.Verdict
		OtherJobs []*verdict.Verdict `json:"other_jobs,omitempty"`
	}{*v, others}
	for _, other := range others {
		if document.Retest && !other.Retest {
			document.Retest, document.Reason = false, fmt.Sprintf("job %q deserves none", other.Job)
		}
		if other.Blame == verdict.BlameChange || other.Blame == verdict.BlameUnsure && document.Blame == verdict.BlameElsewhere {
			document.Blame = other.Blame
		}
		document.Complete = document.Complete && other.Complete
		document.Notices = append(slices.Clip(document.Notices), fmt.Sprintf("job %q failed too (%s): see other_jobs", other.Job, other.Class))
	}
	return WriteJSON(w, document)
}

// WriteJSON writes a value as indented JSON that is as safe to print as the
// result of [Printable], and still decodes to the same value.
func WriteJSON(w io.Writer, value any) error { return writeJSON(w, value, "  ") }

// WriteJSONLine is WriteJSON on one line.
func WriteJSONLine(w io.Writer, value any) error { return writeJSON(w, value, "") }

func writeJSON(w io.Writer, value any, indent string) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := io.WriteString(w, printableJSON(text.String()))
	return err
}

// printableJSON escapes what Printable would change.
func printableJSON(document string) string {
	var out strings.Builder
	out.Grow(len(document))
	for _, r := range strings.ReplaceAll(document, "##[", `##\u005b`) {
		if r < unicode.MaxASCII || printableRune(r) == r {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
