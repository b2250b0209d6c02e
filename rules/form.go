package rules

import (
	"encoding/json"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/citriage/ci-triage/internal/strictyaml"
)

// A file is one rule file. A nil setting is one that the file leaves alone.
type file struct {
	Version    formatVersion `yaml:"version" doc:"The version of this format: 1."`
	Packs      []packName    `yaml:"packs" doc:"The built-in packs to use. Left out: all of them; []: none."`
	Disable    []reference   `yaml:"disable" doc:"Ids of rules to leave out."`
	Comment    *CommentMode  `yaml:"comment" doc:"Which failures earn a comment: always, known (only those that a rule explains) or never."`
	Labels     *bool         `yaml:"labels" doc:"Whether to keep the ci-triage/ labels on pull requests."`
	CheckRun   *bool         `yaml:"check_run" hint:"annotations" doc:"Whether to publish a neutral check run, with annotations on the lines that fail. Left out: false."`
	IgnoreJobs []Pattern     `yaml:"ignore_jobs" hint:"ignore" doc:"Regular expressions for the names of jobs to leave alone."`
	Gates      []Pattern     `yaml:"gates" doc:"Regular expressions for the names of jobs that only sum up others. Common names are recognised anyway."`
	Retest     budgets       `yaml:"retest" hint:"retry" doc:"Bounds on automatic retests. A repository can lower the operator's, not raise them."`
	Health     *bool         `yaml:"health_issue" hint:"health" doc:"Whether to keep one issue on the state of branches, scheduled runs and flaky tests. Left out: false."`
	Rules      []*Rule       `yaml:"rules" max:"10000" doc:"Signatures of failures."`
	Layout     Layout        `yaml:"layout" doc:"How further tools lay out their logs."`

	source   Source
	problems Problems
}

type budgets struct {
	Enabled      *bool          `yaml:"enabled" doc:"Whether to retest at all."`
	MaxPerJob    *int           `yaml:"max_per_job" min:"0" doc:"Retests of one job on one commit. Left out: 2."`
	MaxPerCommit *int           `yaml:"max_per_commit" min:"0" doc:"Retests of all jobs on one commit. Left out: 5."`
	Delay        *time.Duration `yaml:"delay" doc:"The wait before each retest of a job but the first. Left out: 10m."`
	Learned      *bool          `yaml:"learned" hint:"learn,history" doc:"Whether earlier runs can earn a failure its retest. Left out: true."`
	Branches     []string       `yaml:"branches" doc:"Names of branches whose own runs are retested too, in which * and ** are wildcards. Left out: none."`

	Position Position `yaml:",position"`
}

type (
	formatVersion struct{}
	packName      string
)

// A reference is the id of a rule that may be in another file.
type reference struct {
	id string
	at Position
}

var (
	userForm = sync.OnceValue(func() *strictyaml.Form {
		return newForm(parsePattern, func(c *Condition, m strictyaml.Mapping) {
			checkCondition(c, m)
			checkJoined(c, m)
		})
	})
	// builtInForm takes patterns on trust, to start sooner: a test checks them.
	builtInForm = sync.OnceValue(func() *strictyaml.Form {
		return newForm(func(v strictyaml.Value) Pattern { return Pattern(lineText(v)) }, checkCondition)
	})
)

func newForm(pattern func(strictyaml.Value) Pattern, condition func(*Condition, strictyaml.Mapping)) *strictyaml.Form {
	text := strictyaml.TextSchema()
	var oneKind strictyaml.Schema
	for _, kind := range conditionKinds {
		oneKind.OneOf = append(oneKind.OneOf, strictyaml.Schema{Required: []string{kind}})
	}
	var packs []packName
	for _, name := range packNames() {
		packs = append(packs, packName(name))
	}
	form := &strictyaml.Form{
		Budget:     maxFilePatternSize,
		OverBudget: "the file's patterns together are past the limit on size; use fewer patterns, counted repeats and Unicode classes",
	}
	return form.Define(
		strictyaml.Enum("class", Code, Product, Flake, Infra),
		strictyaml.Enum("phase", PhaseSetup, PhaseInstall, PhaseUpgrade, PhaseRollback, PhaseTest, PhaseTeardown),
		strictyaml.Enum("comment", CommentAlways, CommentKnown, CommentNever),
		strictyaml.Enum("a pack", packs...),
		strictyaml.Scalar(strictyaml.Schema{Type: []string{"integer"}, Minimum: new(1), Maximum: new(1)}, parseFormatVersion),
		strictyaml.Scalar(text, pattern),
		strictyaml.Scalar(text, parseReference),
		strictyaml.Scalar(text, parseVersionRange),
		strictyaml.Scalar(text, parseFix),
		strictyaml.Scalar(text, parseTime),
		strictyaml.Scalar(text, parseDuration),
		strictyaml.Check(checkFile).Usage(`put the list of rules under a line "rules:"`),
		strictyaml.Check(checkBudgets).Usage("write {enabled: false} for no retests, or set max_per_job, max_per_commit or delay"),
		strictyaml.Check(checkRule),
		strictyaml.Check(checkWhen),
		strictyaml.Check(condition).With(oneKind).Usage(`write {contains: some text} or {regex: a pattern}, and put a list of those under "all" or "any"`),
		strictyaml.Check(checkExample),
	)
}

// Schema returns a JSON Schema of rule files, for editors. It knows the keys and
// their types; only Load checks patterns and how keys go together.
func Schema() ([]byte, error) {
	return json.MarshalIndent(userForm().Schema("ci-triage rule file", reflect.TypeFor[file]()), "", "  ")
}

func parseFormatVersion(v strictyaml.Value) formatVersion {
	if text := v.Text(); text != "1" && text != "1.0" {
		v.Errorf("this release reads version 1 of the format, not %s; write version: 1, or upgrade ci-triage", strictyaml.Quote(text))
	}
	return formatVersion{}
}

func parseReference(v strictyaml.Value) reference {
	return reference{strings.TrimSpace(v.Text()), Position(v.Position())}
}

// timeLayouts are YAML's timestamps. One with no zone is in UTC.
var timeLayouts = []string{"2006-1-2", "2006/1/2", time.RFC3339, "2006-1-2T15:04:05", "2006-1-2 15:04:05Z07:00", "2006-1-2 15:04:05", "2006-1-2 15:04"}

func readTime(text string) (time.Time, bool) {
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, strings.TrimSpace(text)); err == nil {
			return t.UTC(), true
		}
	}
	return time.Time{}, false
}

func parseTime(v strictyaml.Value) time.Time {
	t, ok := readTime(v.Text())
	if !ok {
		v.Errorf("%s is not a date; write year-month-day, as in 2024-06-30 or 2024-06-30T12:00:00Z", strictyaml.Quote(v.Text()))
	}
	return t
}

func parseDuration(v strictyaml.Value) time.Duration {
	d, err := time.ParseDuration(strings.ReplaceAll(v.Text(), " ", ""))
	if err != nil || d < 0 {
		v.Errorf("%s is not a length of time; give a number and a unit, as in 30s, 10m or 1h", strictyaml.Quote(v.Text()))
	}
	return d
}

func parseFix(v strictyaml.Value) Fix {
	if t, ok := readTime(v.Text()); ok {
		return Fix{Date: t}
	}
	text, patch := strings.TrimSpace(v.Text()), 0
	if m := withPatch.FindStringSubmatch(text); m != nil {
		text = m[1]
		patch, _ = strconv.Atoi(m[2]) // six digits
	}
	version, ok := readVersion(text)
	if !ok {
		v.Errorf("%s does not say when the bug was fixed; give a date such as 2024-06-30, or a version such as 4.10 or 4.10.3", strictyaml.Quote(v.Text()))
	}
	return Fix{Version: version, Patch: patch}
}

var withPatch = regexp.MustCompile(`^(v?\d{1,3}\.\d+)\.(\d{1,6})$`)
