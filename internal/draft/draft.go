// Package draft writes a first version of a rule for a failure. A draft is a
// whole rule file with one rule, and is checked and tested before it is returned.
// It quotes a stranger's text, with nothing unprintable left in it.
package draft

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/owner"
	"github.com/citriage/ci-triage/internal/ruletest"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/internal/signature"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// ErrNoCause says that there is no line or name to make a rule from.
var ErrNoCause = errors.New("no cause line to draft a rule from")

// rollbackJobs matches the names of the jobs that are compared with upgrade jobs.
const rollbackJobs = "rollback|downgrade"

// Options say what to draft a rule from. Without Line and Test, it is the cause line.
type Options struct {
	Line *run.Line
	// Elsewhere says that Line is not in one of the job's own logs.
	Elsewhere bool
	Test      *verdict.Failure
	Owners    []owner.Suggestion
	// Rollback keeps the rule to rollback jobs, and tags it.
	Rollback bool
}

// A Draft is a rule for a person to look over.
type Draft struct {
	YAML  string // empty if it is not fit to offer
	Trial *Trial // nil until it has been tried

	rule        rule
	cause, lead string // the fingerprint of the cause line of the run that it was made from, and the rule that explains that now
}

// From drafts a rule for a verdict's failure.
func From(ctx context.Context, v *verdict.Verdict, o Options) (Draft, error) {
	line, f := cmp.Or(o.Line, v.Cause), v.Blamed()
	if o.Test != nil {
		f = *o.Test
		line = cmp.Or(o.Line, new(f.Log.Quote(cmp.Or(f.Message, f.Name))))
	}
	if line == nil || strings.TrimSpace(line.Text) == "" {
		return Draft{}, ErrNoCause
	}
	r := causeRule(v.Job, line.Text)
	if o.Rollback && !regexp.MustCompile(rollbackJobs).MatchString(v.Job) {
		r.examples[0].job = "upgrade-rollback"
	}
	if r.rollback = o.Rollback; len(o.Owners) > 0 {
		r.owner = o.Owners[0].Name
	}
	if class := cmp.Or(f.Class, v.Class); class != rules.Unknown && class != rules.None {
		r.class = class
	}
	isMessage := strings.TrimSpace(line.Text) == f.Message
	choices := []rule{r, r.asOutput(), r.observing()}
	switch {
	case o.Elsewhere && v.Cause != nil:
		choices = []rule{r.inFile(line.File, v.Cause.Text)}
	case f.Kind == verdict.FailedTest && (o.Test != nil || isMessage && !isCommonMessage(v, f)):
		choices = []rule{r.inTest(f.Name), r.observing()}
		if f.Message == "" && o.Line == nil {
			choices = []rule{r.inTest(f.Name).byNameAlone()}
		}
	case line.Number == 0 && !strings.HasSuffix(line.File, ".xml"):
		r.match[0].key, r.examples[0].status, r.examples[0].log = "status", r.examples[0].log, ""
		choices = []rule{r, r.observing()}
	case o.Line == nil && isMessage && f.Fingerprint == "": // a line that ends many unrelated failures
		choices = []rule{r.observing()}
	}
	lead, _ := v.Lead()
	d, err := firstSound(ctx, choices...)
	d.cause, d.lead = signature.Fingerprint(cmp.Or(v.Cause, line).Text), lead.Rule
	return d, err
}

// isCommonMessage reports whether so many tests failed with one message that their names say nothing.
func isCommonMessage(v *verdict.Verdict, test verdict.Failure) bool {
	const many = 3
	return len(slices.DeleteFunc(slices.Clone(v.Failures), func(f verdict.Failure) bool {
		return f.Consequence || signature.Fingerprint(f.Message) != signature.Fingerprint(test.Message)
	})) >= many
}

// FromRollbackTest drafts a rule that tags any failure of a test in rollback jobs.
func FromRollbackTest(ctx context.Context, test string) (string, error) {
	r := causeRule("upgrade-rollback", test).inTest(test).byNameAlone()
	r.id, r.title, r.rollback = identifier(append([]string{"rollback"}, signature.Words(test)...), test), title(test+" fails in rollbacks"), true
	for _, o := range owner.Suggest(verdict.Failure{Name: test}, nil) {
		r.owner = cmp.Or(r.owner, o.Name)
	}
	d, err := firstSound(ctx, r)
	return d.YAML, err
}

// FromFlakyTest drafts a rule that retests a job when this one test fails.
func FromFlakyTest(ctx context.Context, job, test string) (string, error) {
	if test = strings.TrimSpace(test); test == "" {
		return "", ErrNoCause
	}
	d, err := firstSound(ctx, rule{
		id:      identifier(append([]string{"flaky"}, signature.Words(test)...), test),
		title:   title(test + " is flaky"),
		class:   rules.Flake,
		retest:  true,
		match:   []condition{testNamed(test)},
		comment: "This excuses any failure of the test. Put it under all, beside an output condition, to excuse only this one.",
		examples: []example{
			{job: job, log: junitReport(test, "failed")},
			{job: job, log: junitReport("another test", "failed"), counter: true},
		},
	})
	return d.YAML, err
}

// causeRule leaves the class at product, which earns no retest: that a failure
// is harmless is for a person to say.
func causeRule(job, line string) rule {
	line, _, _ = strings.Cut(strings.TrimSpace(scan.Clean(line)), "\n")
	return rule{
		id:       identifier(signature.Words(line), line),
		title:    title(signature.Summarise(line)),
		class:    rules.Product,
		match:    []condition{{"regex", signature.Generalise(line)}},
		examples: []example{{job: job, log: clip.Bytes(line, maxExampleBytes)}},
	}
}

// asOutput is r for a line that regex would discount, such as an assertion.
func (r rule) asOutput() rule {
	r.match = []condition{{"output", r.match[0].pattern}}
	return r
}

// inTest is r narrowed to one test.
func (r rule) inTest(test string) rule {
	r.match = []condition{testNamed(test), {"output", r.match[0].pattern}}
	r.examples = []example{{job: r.examples[0].job, log: junitReport(test, r.examples[0].log)}}
	return r
}

// inFile is r for a line of some other artifact, which explains nothing without one of the failure's own.
func (r rule) inFile(file, cause string) rule {
	own := causeRule(r.examples[0].job, cause)
	r.match, r.file = []condition{own.match[0], r.match[0]}, file
	own.examples[0].file = [2]string{file, r.examples[0].log}
	r.examples = own.examples
	return r
}

// byNameAlone is r, narrowed to a test, for whatever that says.
func (r rule) byNameAlone() rule {
	r.match = r.match[:1]
	return r
}

// observing is r for a line that is too common to explain anything.
func (r rule) observing() rule {
	r.observe = true
	r.comment = "This line says too little to explain a failure. Match a more telling one, then remove observe."
	return r
}

func testNamed(name string) condition {
	pattern := strings.Map(func(r rune) rune {
		if !isPlain(r) {
			return '.'
		}
		return r
	}, regexp.QuoteMeta(clip.Bytes(name, maxExampleBytes)))
	if len(name) <= maxExampleBytes {
		pattern += "$"
	}
	return condition{"test", "^" + pattern}
}

func junitReport(test, output string) string {
	escape := func(text string) string {
		var b strings.Builder
		_ = xml.EscapeText(&b, []byte(text)) // a Builder cannot fail
		return b.String()
	}
	return fmt.Sprintf(`<testsuite><testcase name="%s"><failure>%s</failure></testcase></testsuite>`, escape(clip.Bytes(test, maxExampleBytes)), escape(output))
}

// firstSound returns the first choice that passes check, with no warning, and test.
func firstSound(ctx context.Context, choices ...rule) (Draft, error) {
	for _, r := range choices {
		text := r.yaml()
		report, err := ruletest.File(ctx, time.Time{}, rules.Source{Name: "draft", Text: []byte("packs: []\n" + text)})
		if err != nil {
			return Draft{}, fmt.Errorf("testing a draft: %w", err)
		}
		if report.OK() && len(report.Problems) == 0 {
			return Draft{YAML: text, rule: r}, nil
		}
	}
	return Draft{}, ErrNoCause
}
