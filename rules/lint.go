package rules

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/strictyaml"
)

const (
	// maxWarnings ends the search for more.
	maxWarnings = 200
	// maxCompared bounds the ids among which a misspelt one is sought.
	maxCompared = 1000
)

// lint warns of what is valid and probably not meant. It passes over any part
// that the decoder left unset.
func (f *file) lint(now time.Time, earlier []*file) {
	f.lintReferences(earlier)
	f.lintShadows(earlier)
	for _, r := range f.Rules {
		if len(f.problems) >= maxWarnings {
			return
		}
		if r.ID == "" {
			continue
		}
		f.lintMatch(r)
		if r.Retest && !r.Observe && !slices.ContainsFunc(r.Examples, func(e Example) bool { return !e.Matches }) {
			f.warnf(r.Position, `rule %q asks for retests and has no counter-example; add an example with "matches: false" that shows a real failure it must not excuse`, r.ID)
		}
		if until := r.When.Until; !until.IsZero() && !now.Before(until.AddDate(0, 0, 1)) {
			f.warnf(r.Position, `rule %q expired on %s and applies to no new run; remove it, move "until", or use "fixed" to hear of a regression`, r.ID, until.Format(time.DateOnly))
		}
	}
}

// lintReferences warns of ids that no rule has. They are not errors, since the
// rule may be in an operator's file that the author cannot see.
func (f *file) lintReferences(earlier []*file) {
	own, known := map[string]bool{}, map[string]bool{}
	for _, r := range f.Rules {
		own[r.ID] = true
	}
	var ids []string
	for _, other := range slices.Concat(builtIn().files(packNames()), earlier, []*file{f}) {
		for _, r := range other.Rules {
			known[r.ID], ids = true, append(ids, r.ID)
		}
	}
	check := func(key, id string, at Position) {
		if known[id] || id == "" || len(f.problems) >= maxWarnings {
			return
		}
		remedy := `"ci-triage rules list" shows the ids`
		if near := strictyaml.Nearest(id, ids[:min(len(ids), maxCompared)]); near != "" {
			remedy = "did you mean " + strictyaml.Quote(near) + "?"
		}
		f.warnf(at, "%q names %s, and no rule has that id; %s", key, strictyaml.Quote(id), remedy)
	}
	for _, ref := range f.Disable {
		if check("disable", ref.id, ref.at); own[ref.id] && len(f.problems) < maxWarnings {
			f.warnf(ref.at, "this disables the file's own rule %q; a rule replaces an earlier one of its id without that", ref.id)
		}
	}
	for _, r := range f.Rules {
		for _, id := range r.Symptoms {
			check("symptoms", id, r.Position)
		}
	}
}

func (f *file) lintMatch(r *Rule) {
	positives := r.Match.positives()
	if len(positives) == 0 && r.Match.Not != nil {
		f.warnf(r.Match.Position, `"not" alone holds for nearly anything and explains no failure; put it under "all" beside what the failure prints`)
	}
	if c, line := broadCondition(&r.Match); c != nil && !r.Observe && (r.Retest || !r.Fallback) {
		f.warnf(c.Position, "the pattern matches nearly anything, such as %q, and could hide a real failure; add words that only this failure prints", line)
	}
	for _, c := range positives {
		for _, item := range c.written() {
			if len(f.problems) < maxWarnings {
				f.lintPattern(&item)
			}
		}
	}
}

func (f *file) lintPattern(c *Condition) {
	if looksLikeRegex.MatchString(c.Contains) {
		f.warnf(c.Position, `"contains" is literal, and this looks like a regular expression; use "regex", with a backslash before what is literal`)
	}
	if delimited.MatchString(string(c.pattern())) {
		f.warnf(c.Position, "the slashes and flags around this pattern are matched as text; drop them, and start it with (?i) to ignore case")
	}
	if pasted.MatchString(c.Contains + string(c.pattern())) {
		f.warnf(c.Position, "the pattern has curly quotes around it or a no-break space in it, as pasting from a document leaves; retype them")
	}
	if strings.Contains(string(c.pattern()), `\`) && needsUncleanLine(c.pattern()) {
		f.warnf(c.Position, `a pattern sees one line without its line end or colour codes, so this one cannot match; use "sequence" for several lines`)
	}
}

var (
	looksLikeRegex = regexp.MustCompile(`[^\\]\.[*+].|\\[dsw][*+]|\(\?[:iP]`)
	delimited      = regexp.MustCompile(`^/[^/]+/[gims]{1,3}$`)
	pasted         = regexp.MustCompile(`^[‘“][^‘“]*[’”]$|\xa0`)
)

// needsUncleanLine reports whether a pattern requires a character that cleaning removes.
func needsUncleanLine(p Pattern) bool {
	re, err := syntax.Parse(string(p), syntax.Perl)
	return err == nil && strings.ContainsAny(strings.Join(requiredText(re), ""), "\n\x1b")
}

// Text that says nothing of why a job failed. A pattern that matches one of
// these matches unrelated failures too.
var (
	genericLines = []string{
		"The quick brown fox jumps over the lazy dog", "0123456789", "",
		"error", "Error:", "ERROR", "error: something went wrong", "failed", "Failed", "FAIL", "FAILED", "failure", "fatal", "Exception", "warning", "timeout", "test",
		"Failure:", "FAILURE", "BUILD FAILED", "Traceback (most recent call last):", "make: *** [all] Error 1",
		"exit status 1", "exit code 1", "##[error]Process completed with exit code 1.",
	}
	genericNames = []string{"TestQuickBrownFox", "the quick brown fox", ""}
)

// broadCondition returns a condition that makes c hold for nearly anything, with
// a text that it matches. One narrow condition is enough to narrow a group.
func broadCondition(c *Condition) (*Condition, string) {
	if c.Listed != nil && c.FollowedBy == "" {
		return broadCondition(&Condition{Any: c.Listed})
	}
	if !c.isGroup() {
		samples := genericLines
		if c.Test != "" || c.Step != "" {
			samples = genericNames
		}
		matches := func(line string) bool { return c.Contains != "" && strings.Contains(line, c.Contains) }
		if re, err := regexp.Compile(string(c.pattern())); err == nil && c.pattern() != "" {
			matches = re.MatchString
		}
		if i := slices.IndexFunc(samples, matches); i >= 0 {
			return c, samples[i]
		}
		return nil, ""
	}
	var broad *Condition
	var line string
	for child := range c.children() {
		if child == c.Not || child.Not != nil {
			continue
		}
		found, text := broadCondition(child)
		if found == nil && c.Any == nil {
			return nil, ""
		}
		if broad == nil {
			broad, line = found, text
		}
	}
	return broad, line
}
