package rules

import (
	"io/fs"
	"net/url"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/dustin/go-humanize/english"

	"github.com/citriage/ci-triage/internal/strictyaml"
)

// The functions in this file see each part of a rule file as it is decoded.
// They tidy it, and report what the types alone cannot.

const (
	maxConditionDepth = 32
	maxIDBytes        = 100
	// maxGlobChoices bounds the commas in a glob, since each {a,b} doubles its work.
	maxGlobChoices = 16
	maxGlobBytes   = 512
)

func checkFile(f *file, m strictyaml.Mapping) {
	if m.Has("packs") && len(f.Packs) == 0 && m.At("packs").IsNull() {
		m.Key("packs").Errorf(`"packs" has no value; write [] for no built-in packs, or remove it for all of them`)
	}
	first := map[string]int{}
	for i, r := range f.Rules {
		if line, repeated := first[r.ID]; repeated && r.ID != "" {
			m.At("rules").Item(i).At("id").Errorf("duplicate id %s, first used on line %d; rename one of the rules, or join them under \"any\"", strictyaml.Quote(r.ID), line)
		} else {
			first[r.ID] = r.Position.Line
		}
	}
}

var placeholder = regexp.MustCompile(`\{\{\s*([^{}]*?)\s*\}\}`)

func checkRule(r *Rule, m strictyaml.Mapping) {
	r.Fallback = r.Fallback || r.LastResort
	r.ID = strings.TrimSpace(r.ID)
	if id := m.At("id"); id.IsText() && (r.ID == "" || len(r.ID) > maxIDBytes || strings.ContainsFunc(r.ID, notInID)) {
		id.Errorf("%s cannot be an id; use up to %d letters, digits and the marks - _ . / :", strictyaml.Quote(r.ID), maxIDBytes)
	}
	r.Title, r.Advice = strings.Join(strings.Fields(r.Title), " "), strings.TrimSpace(r.Advice)
	if title := m.At("title"); title.IsText() && r.Title == "" {
		title.Errorf("the title is empty; say in one line what went wrong")
	}
	if strings.Contains(r.Title, "{{") {
		checkCaptures(r, m)
	}
	for i, tag := range r.Tags {
		r.Tags[i] = strings.ToLower(strings.TrimSpace(tag))
	}
	if !m.Has("retest") {
		r.Retest = r.Class == Flake || r.Class == Infra
	}
	checkFixes(r, m)
	for _, key := range []string{"issue", "see_also"} {
		for _, link := range m.At(key).Items() {
			if link.IsText() && link.Text() != "" && !isWebAddress(link.Text()) && !IsIssueKey(link.Text()) {
				link.Errorf("%s is not a web address; give all of it, starting with https://, or a Jira key such as SHOP-123", strictyaml.Quote(link.Text()))
			}
		}
	}
	if i := slices.Index(r.Symptoms, r.ID); i >= 0 && r.ID != "" {
		m.At("symptoms").Item(i).Errorf("a rule cannot be its own symptom; name the rules that see this one's effects")
	}
	if depth(&r.Match) > maxConditionDepth {
		m.Key("match").Errorf("conditions are nested %d deep, past the limit of %d; flatten them", depth(&r.Match), maxConditionDepth)
	}
	if !m.Failed {
		checkArchives(&r.Match, m, false, false)
	}
}

func checkFixes(r *Rule, m strictyaml.Mapping) {
	for i, f := range r.Fixes {
		if len(r.Fixes) > 1 && !f.Date.IsZero() {
			m.At("fixed").Item(i).Errorf("a list under \"fixed\" holds only versions; give one date, or a version for each backport")
		}
		if f.Version.Compare(r.Fixed.Version) >= 0 {
			r.Fixed = f
		}
	}
}

var issueKey = regexp.MustCompile(`^[A-Z][A-Z0-9_]{1,30}-\d{1,9}$`)

// IsIssueKey reports whether text names a bug as Jira does, as in OCPBUGS-123.
func IsIssueKey(text string) bool { return issueKey.MatchString(text) }

func notInID(c rune) bool {
	return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("-_./:", c)
}

func isWebAddress(text string) bool {
	u, err := url.Parse(text)
	return err == nil && (u.Scheme == "https" || u.Scheme == "http") && u.Host != "" && !strings.ContainsFunc(text, unicode.IsSpace)
}

// checkCaptures makes each placeholder in the title read {{name}}, and reports
// those that no pattern could fill.
func checkCaptures(r *Rule, m strictyaml.Mapping) {
	var names []string
	known := true // false if a pattern was refused, which may have had the capture
	for _, c := range r.Match.positives() {
		patterns := []Pattern{c.pattern()}
		if c.Object != nil {
			patterns = nil
		}
		for _, f := range c.Object {
			patterns = append(patterns, f.Pattern)
		}
		for _, p := range patterns {
			known = known && (p != "" || c.Contains != "")
			if re, err := syntax.Parse(string(p), syntax.Perl); err == nil {
				names = append(names, re.CapNames()...)
			}
		}
	}
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
	r.Title = placeholder.ReplaceAllStringFunc(r.Title, func(written string) string {
		name := strings.TrimSpace(strings.Trim(written, "{}"))
		if _, found := slices.BinarySearch(names, name); !found && known && m.At("title").Spend(len(names)) {
			remedy := `add (?P<name>...) with that name to a regex outside "not"`
			if len(names) > 0 {
				remedy = strictyaml.Suggest(name, names)
			}
			m.At("title").Errorf("unknown capture %s in the title; %s", strictyaml.Quote(name), remedy)
		}
		return "{{" + name + "}}"
	})
}

func depth(c *Condition) int {
	deepest := 0
	for child := range c.children() {
		deepest = max(deepest, depth(child))
	}
	return deepest + 1
}

// checkArchives reports a line condition that is inside an archive and has no files.
func checkArchives(c *Condition, m strictyaml.Mapping, archive, files bool) {
	archive, files = archive || c.Archive != "", files || c.Files != nil
	if archive && !files && (c.Regex != "" || c.Contains != "") {
		m.Place(strictyaml.Position(c.Position)).Errorf(`"archive" needs "files" to say what to read inside it; use files: '**' for everything`)
	}
	if archive && c.Object != nil {
		m.Place(strictyaml.Position(c.Position)).Errorf(`"object" does not read archives; move it out from under "archive"`)
	}
	for child := range c.children() {
		checkArchives(child, m, archive, files)
	}
}

func checkBudgets(b *budgets, m strictyaml.Mapping) {
	for i, glob := range b.Branches {
		b.Branches[i] = strings.TrimPrefix(strings.TrimSpace(glob), "refs/heads/")
		if name := b.Branches[i]; name == "" || !doublestar.ValidatePattern(name) || strings.ContainsAny(name, " ^~:") {
			m.At("branches").Errorf("%s is no branch's name; write a list such as [main, 'release-*']", strictyaml.Quote(glob))
		}
	}
}

func checkWhen(w *When, _ strictyaml.Mapping) { w.Until = w.Until.Truncate(24 * time.Hour) }

var (
	// textKinds are the kinds of condition that take a pattern or a list of them.
	textKinds = []string{"regex", "contains", "output", "test", "step", "status", "script"}
	// conditionKinds are the keys of which a condition has one.
	conditionKinds = slices.Concat(textKinds, []string{"object", "all", "any", "sequence", "not"})
)

// modifiers are a condition's other keys, with the kinds that each goes with.
var modifiers = []struct {
	key   string
	kinds []string
}{
	{"files", []string{"regex", "contains", "object", "all", "any", "sequence", "not"}},
	{"archive", []string{"regex", "contains", "all", "any", "sequence", "not"}},
	{"min_count", []string{"regex", "contains", "output", "object"}},
	{"followed_by", []string{"regex", "output", "test", "step", "status", "script"}},
	{"within", []string{"all", "sequence"}},
	{"adjacent", []string{"all", "sequence"}},
	{"cause_line", []string{"output"}},
	{"within_time", []string{"all"}},
	{"after", []string{"regex", "contains", "object"}},
}

func checkCondition(c *Condition, m strictyaml.Mapping) {
	kinds := slices.DeleteFunc(slices.Clone(conditionKinds), func(kind string) bool { return !m.Has(kind) })
	if len(kinds) == 0 {
		if !m.Failed {
			m.Errorf("the condition has nothing to look for; add one of %s", english.WordSeries(conditionKinds, "or"))
		}
		return
	}
	if len(kinds) > 1 {
		m.Errorf(`one condition has %s; make each an item of its own under "all" or "any"`, english.WordSeries(kinds, "and"))
		return
	}
	for _, mod := range modifiers {
		if m.Has(mod.key) && !slices.Contains(mod.kinds, kinds[0]) {
			m.Key(mod.key).Errorf("%q does not go with %q; move it to a condition with %s", mod.key, kinds[0], english.WordSeries(mod.kinds, "or"))
		}
	}
	if c.CauseLine && c.MinCount > 1 {
		m.Key("min_count").Errorf(`"cause_line" looks at one line, so this never holds; count in an "output" condition beside it, under "all"`)
	}
	literals := kinds[0] != "contains" || checkContains(c, m.At("contains"))
	for i := range c.Files {
		c.Files[i] = checkGlob(m.At("files").Item(i))
	}
	if m.Has("archive") {
		c.Archive = checkGlob(m.At("archive"))
	}
	if slices.Contains(textKinds, kinds[0]) && (m.At(kinds[0]).IsList() || m.Has("followed_by")) {
		if c.setText(kinds[0], ""); literals && !m.Failed {
			readList(c, kinds[0], m)
		}
	}
	if !m.Failed {
		checkObject(c, m)
		checkTimes(c, m)
	}
	for i, step := range c.Sequence {
		if item := m.At("sequence").Item(i); !m.Failed && step.Regex == "" && step.Contains == "" {
			item.Errorf(`a sequence holds only "regex" and "contains"; put this condition beside the sequence, under "all"`)
		} else if step.Files != nil || step.Archive != "" {
			item.Errorf(`a sequence is found in one file; move "files" and "archive" up beside "sequence"`)
		}
	}
}

func checkObject(c *Condition, m strictyaml.Mapping) {
	if m.Has("object") && len(c.Object) == 0 {
		m.Key("object").Errorf(`"object" names no field; add some, as in {kind: Node, status.conditions.Ready.status: Unknown}`)
	}
	for _, f := range c.Object {
		if slices.Contains(strings.Split(f.Path, "."), "") || strings.ContainsAny(f.Path, "[]?@ ") {
			m.Key("object").Errorf("%s is not a path; put dots between names, and pick from a list by type or name, as in status.conditions.Ready.status", strictyaml.Quote(f.Path))
		}
	}
}

// checkTimes keeps apart the conditions that go by lines and those that go by time.
func checkTimes(c *Condition, m strictyaml.Mapping) {
	has := func(c *Condition, is func(*Condition) bool) bool { return slices.ContainsFunc(c.positives(), is) }
	if (c.Sequence != nil || c.Within > 0) && (c.WithinTime > 0 || has(c, func(c *Condition) bool { return c.Object != nil || c.After != "" })) {
		m.Errorf(`"sequence" and "within" count lines in one file; put "object", "after" and "within_time" beside them, under "all"`)
	}
	if c.Adjacent && c.Within == 0 {
		m.Key("adjacent").Errorf(`"adjacent" needs "within", the most lines that may lie between the hits`)
	}
	if namesFiles := func(c *Condition) bool { return c.Files != nil || c.Archive != "" }; c.Adjacent && (namesFiles(c) || has(c, namesFiles)) {
		m.Key("adjacent").Errorf(`"adjacent" goes by a failure's own output; take "files" and "archive" out of it`)
	}
	if !m.Has("within_time") {
		return
	}
	timed := 0
	for child := range c.children() {
		if has(child, func(c *Condition) bool { return c.linePattern() != "" || c.Object != nil }) {
			timed++
		}
	}
	switch {
	case c.WithinTime == 0:
		m.At("within_time").Errorf(`"within_time" cannot be 0; times are read to the second, so use 1s or more`)
	case has(c, func(c *Condition) bool { return c.Output != "" }):
		m.Key("within_time").Errorf(`"output" has no time; use "regex", or move it out from under "within_time"`)
	case timed < 2:
		m.Key("within_time").Errorf(`"within_time" needs two things to compare; list two or more of "regex", "contains" and "object"`)
	}
}

// checkContains reports whether each text under a contains could match a line.
func checkContains(c *Condition, texts strictyaml.Value) bool {
	valid := true
	for _, text := range texts.Items() {
		if c.Contains = ""; text.IsText() && checkLineText(text) && text.Spend(max(len(text.Text()), minPatternSize)) {
			c.Contains = lineText(text)
		} else {
			valid = false
		}
	}
	return valid
}

func checkGlob(v strictyaml.Value) string {
	glob := strings.TrimPrefix(strings.TrimSpace(v.Text()), "./")
	switch quoted := strictyaml.Quote(v.Text()); {
	case !v.IsText():
	case len(glob) > maxGlobBytes || strings.Count(glob, ",") > maxGlobChoices:
		v.Errorf("the glob is past the limit of %d bytes or %d choices; split it into several", maxGlobBytes, maxGlobChoices)
	case strings.Contains(glob, `\`):
		v.Errorf("the glob %s has a backslash; separate directories with /, and write [*] for a literal *", quoted)
	case !fs.ValidPath(glob):
		v.Errorf("the glob %s does not name files inside the run; give a relative path, as in artifacts/**/*.log", quoted)
	case !doublestar.ValidatePattern(glob):
		v.Errorf("the glob %s is malformed; close each [ and {", quoted)
	}
	return glob
}

func checkExample(e *Example, m strictyaml.Mapping) {
	if !m.Failed && !m.Has("log") && !m.Has("files") && !m.Has("status") && !m.Has("step") {
		m.Errorf("the example has nothing to judge; add log, files, status or step")
	}
	for _, f := range e.Files {
		if !fs.ValidPath(f.Name) || f.Name == "." {
			m.Key("files").Errorf("%s cannot name an example's file; give a relative path, as in artifacts/pod.log", strictyaml.Quote(f.Name))
		}
	}
}
