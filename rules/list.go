package rules

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/strictyaml"
)

// readList turns a condition that lists patterns, or has followed_by, into the
// one pattern that means the same. The decoder has checked each item.
func readList(c *Condition, kind string, m strictyaml.Mapping) {
	read := func(key string) []string {
		items := m.At(key).Items()
		patterns := make([]string, 0, len(items))
		c.Listed = slices.Grow(c.Listed, len(items))
		for _, v := range items {
			item := Condition{Files: c.Files, Archive: c.Archive, Position: Position(v.Position())}
			item.setText(kind, lineText(v))
			c.Listed, patterns = append(c.Listed, item), append(patterns, enclose(item.expression()))
		}
		return patterns
	}
	joined := strings.Join(read(kind), "|")
	if m.Has("followed_by") {
		c.FollowedBy = Pattern(strings.Join(read("followed_by"), "|"))
		joined = "(?:" + joined + ")(?:" + string(c.FollowedBy) + ")"
	}
	if kind == "contains" {
		kind = "regex"
	}
	c.setText(kind, joined)
}

// enclose keeps a pattern's flags, and a \Q that it leaves open, from reaching
// the patterns after it.
func enclose(p Pattern) string {
	text := string(p)
	if strings.Contains(text, `\Q`) {
		// \E is valid only as the end of a \Q.
		if _, err := syntax.Parse(text+`\E`, syntax.Perl); err == nil {
			text += `\E`
		}
	}
	if strings.Contains(text, "(?") && setsFlags.MatchString(text) {
		return "(?:" + text + ")"
	}
	return text
}

var setsFlags = regexp.MustCompile(`\(\?[imsU-]+\)`)

// checkJoined reports a list whose items are valid, and too much for the
// regexp package together.
func checkJoined(c *Condition, m strictyaml.Mapping) {
	if c.Listed == nil {
		return
	}
	if _, err := syntax.Parse(string(c.pattern()), syntax.Perl); err != nil {
		m.Errorf(`the listed patterns are too large or too deeply nested to be one condition; split the list under "any"`)
	}
}
