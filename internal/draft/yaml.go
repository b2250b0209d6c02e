package draft

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/signature"
	"github.com/citriage/ci-triage/rules"
)

const (
	maxIDWords      = 5
	maxIDWordBytes  = 16
	maxTitleBytes   = 100
	maxExampleBytes = 1000 // more than signature reads of a line
)

// A rule is a draft. It is written by hand, not marshalled, for its comments
// and its choice of quotes.
type rule struct {
	id, title       string
	class           rules.Class
	retest, observe bool
	rollback        bool
	owner           string
	file            string // in which the last condition is looked for, if not in the logs
	comment         string // on the match
	match           []condition
	examples        []example
}

var globSpecials = regexp.MustCompile(`[*?[\]{}\\]`)

type condition struct{ key, pattern string }

type example struct {
	job, status, log string
	file             [2]string // a name and a text
	counter          bool
}

func (r rule) yaml() string {
	var b strings.Builder
	fmt.Fprintf(&b, "rules:\n  - id: %s\n    title: %s\n", r.id, quote(r.title))
	fmt.Fprintf(&b, "    class: %s  # code, product, flake or infra; the last two are retested\n", r.class)
	if !r.retest && (r.class == rules.Flake || r.class == rules.Infra) {
		b.WriteString("    retest: false  # remove this once an example has matches: false\n")
	}
	if r.owner != "" {
		fmt.Fprintf(&b, "    owner: %s\n", quote(clip.Bytes(r.owner, maxTitleBytes)))
	}
	if r.rollback {
		fmt.Fprintf(&b, "    tags: [rollback]\n    when: {job: %s}\n", quote(rollbackJobs))
	}
	if r.comment != "" {
		fmt.Fprintf(&b, "    # %s\n", r.comment)
	}
	if r.observe {
		b.WriteString("    observe: true\n")
	}
	b.WriteString("    match:\n")
	indent := "      "
	if len(r.match) > 1 {
		b.WriteString("      all:\n")
		indent = "        - "
	}
	for _, c := range r.match {
		fmt.Fprintf(&b, "%s%s: %s\n", indent, c.key, quote(c.pattern))
	}
	if r.file != "" {
		fmt.Fprintf(&b, "          files: %s\n", quote(globSpecials.ReplaceAllString(r.file, "?")))
	}
	b.WriteString("    examples:\n")
	for _, e := range r.examples {
		indent := "      - "
		for _, field := range [][2]string{{"job", clip.Bytes(e.job, maxExampleBytes)}, {"status", e.status}, {"log", e.log}} {
			if field[1] != "" {
				fmt.Fprintf(&b, "%s%s: %s\n", indent, field[0], quote(field[1]))
				indent = "        "
			}
		}
		if e.file[0] != "" {
			fmt.Fprintf(&b, "%sfiles: {%s: %s}\n", indent, quote(e.file[0]), quote(e.file[1]))
		}
		if e.counter {
			fmt.Fprintf(&b, "%smatches: false\n", indent)
		}
	}
	return b.String()
}

// acted matches what an Actions runner or Prow acts on even in a code block: a
// workflow command, the mention of a team, and the two ends of a marker.
var acted = regexp.MustCompile(`##\[|@[\w-]+/|<!--|-->`)

// quote writes text as a YAML scalar on one line. Where a terminal or a
// program could act on the text, it is escaped.
func quote(text string) string {
	if !acted.MatchString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !isPlain(r) }) {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	// Go's escapes are YAML's too. Mapping turns each invalid byte into U+FFFD.
	escapes := strings.NewReplacer("##[", `#\x23[`, "@", `\x40`, "<!--", `<\x21--`, ">", `\x3e`)
	return escapes.Replace(strconv.Quote(strings.Map(func(r rune) rune { return r }, text)))
}

func isPlain(r rune) bool { return unicode.IsPrint(r) && r != utf8.RuneError }

// filler is what an id can do without.
var filler = []string{"error", "err", "fatal", "info", "level", "msg", "time", "the", "a", "an", "to", "of", "in", "on", "for", "with", "is", "was", "from", "by", "at"}

// identifier joins the first telling words, and a few digits that keep the id
// from replacing another rule's.
func identifier(words []string, text string) string {
	var kept []string
	for _, word := range words {
		word = strings.ToLower(word)
		ascii := !strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf })
		if ascii && len(kept) < maxIDWords && !slices.Contains(filler, word) && !slices.Contains(kept, word) {
			kept = append(kept, clip.Bytes(word, maxIDWordBytes))
		}
	}
	sum := crc32.ChecksumIEEE([]byte(signature.Fingerprint(text)))
	return fmt.Sprintf("%s-%04x", cmp.Or(strings.Join(kept, "-"), "failure"), sum>>16)
}

func title(text string) string {
	text = strings.TrimPrefix(text, "##[error]")
	// Doubled braces would name a capture.
	for strings.Contains(text, "{{") {
		text = strings.ReplaceAll(text, "{{", "{")
	}
	return cmp.Or(strings.TrimSpace(clip.Ellipsis(text, maxTitleBytes)), "The job failed")
}
