package ruletest

import (
	"regexp"
	"slices"

	"github.com/citriage/ci-triage/rules"
)

// An alternative is a pattern of a rule, or one of the choices at its top level.
type alternative struct {
	text     string // as written
	position rules.Position
	negated  bool // under an odd number of nots
}

// A use is an alternative in one condition. An alias gives it several.
type use struct {
	alternative
	listed bool
	alone  rules.Condition // it holds where the alternative hits
}

// usesIn returns the alternatives of a rule's match, in order. It stops soon
// after maxAlternatives.
func usesIn(match rules.Condition) []use { return appendUses(nil, match, use{}) }

func appendUses(uses []use, c rules.Condition, outer use) []use {
	if len(uses) > maxAlternatives {
		return uses
	}
	if c.Files != nil {
		outer.alone.Files = c.Files
	}
	if c.Archive != "" {
		outer.alone.Archive = c.Archive
	}
	inner := slices.Concat(c.All, c.Any, c.Sequence, c.Listed)
	if c.Not != nil {
		inner, outer.negated = []rules.Condition{*c.Not}, !outer.negated
	}
	outer.listed = outer.listed || c.Listed != nil
	for _, child := range inner {
		uses = appendUses(uses, child, outer)
	}
	if len(inner) > 0 {
		return uses
	}
	outer.position = c.Position
	c.Files, c.Archive, c.MinCount = outer.alone.Files, outer.alone.Archive, 0
	if c.Contains != "" {
		outer.text, outer.alone = c.Contains, c
		return append(uses, outer)
	}
	for _, field := range []*rules.Pattern{&c.Regex, &c.Output, &c.Test, &c.Step, &c.Status, &c.Script} {
		for _, choice := range split(string(*field)) {
			*field = rules.Pattern(choice.flags + choice.text)
			outer.text, outer.alone = choice.text, c
			uses = append(uses, outer)
		}
	}
	return uses
}

// A choice is part of a pattern, with the flags that earlier parts have set.
type choice struct{ flags, text string }

// token finds the bars and parentheses of a valid pattern, and whatever may hide one.
var token = regexp.MustCompile(`\\Q.*?(?:\\E|$)|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]|\(\?[imsU-]*\)|[()|]`)

// split cuts a valid pattern at its outermost bars, and leaves out empty choices.
func split(pattern string) []choice {
	var choices []choice
	var flags, flagsBefore string
	depth, start := 0, 0
	cut := func(end int) {
		if end > start {
			choices = append(choices, choice{flagsBefore, pattern[start:end]})
		}
		start, flagsBefore = end+1, flags
	}
	for _, at := range token.FindAllStringIndex(pattern, -1) {
		switch text := pattern[at[0]:at[1]]; {
		case text == "(":
			depth++
		case text == ")":
			depth--
		case depth > 0:
		case text == "|":
			cut(at[0])
		case text[0] == '(':
			flags += text
		}
	}
	cut(len(pattern))
	return choices
}
