package store

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/verdict"
)

// A RuleKey is what history knows a rule by: its id and, for a rule of a repository's
// own file, where it comes from, since another repository may use the same id. The
// runs of the first release have only ids.
type RuleKey string

const originMark = "\t" // no id has one

// NewRuleKey returns the key of a rule from a repository or a file, or with an empty origin, of a shared one.
func NewRuleKey(id, origin string) RuleKey {
	return RuleKey(strings.TrimSuffix(id+originMark+origin, originMark))
}

// KeyOf returns the key of a finding in a run of a repository.
func KeyOf(f verdict.Finding, repository string) RuleKey {
	if slices.Contains([]string{"", verdict.BuiltIn, verdict.Operator}, f.Origin) {
		return RuleKey(f.Rule)
	}
	return NewRuleKey(f.Rule, cmp.Or(strings.ToLower(repository), f.Origin))
}

// ID returns the rule's id.
func (k RuleKey) ID() string {
	id, _, _ := strings.Cut(string(k), originMark)
	return id
}

// Origin returns the repository or the file whose own the rule is, or "".
func (k RuleKey) Origin() string {
	_, origin, _ := strings.Cut(string(k), originMark)
	return origin
}

// RuleKeys returns the keys of the rules with an id that have matched.
func (s *Store) RuleKeys(ctx context.Context, id string) ([]RuleKey, error) {
	keys, err := collect(s.read(ctx), column[RuleKey], `SELECT DISTINCT rule FROM rule_days
		WHERE runs > 0 AND (rule = $1 OR substr(rule, 1, length($2)) = $2) ORDER BY rule`, id, id+originMark)
	return keys, wrap("finding the rules called "+id, err)
}

// keyTexts returns keys as parameters.
func keyTexts(keys []RuleKey) (texts []string) {
	for _, k := range keys {
		texts = append(texts, string(k))
	}
	return texts
}
