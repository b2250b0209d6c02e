// Package draft writes a first version of a rule for a failure. A draft is a
// whole rule file with one rule, and is checked and tested before it is returned.
// It quotes a stranger's text, with nothing unprintable left in it.
package draft

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/ruletest"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/internal/signature"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// ErrNoCause says that there is no line or name to make a rule from.
var ErrNoCause = errors.New("no cause line to draft a rule from")

// FromVerdict drafts a rule from a verdict's cause line.
func FromVerdict(ctx context.Context, v *verdict.Verdict) (string, error) {
	if v.Cause == nil {
		return "", ErrNoCause
	}
	r := causeRule(v.Job, v.Cause.Text)
	if v.Class != rules.Unknown && v.Class != rules.None {
		r.class = v.Class
	}
	if v.Cause.Number == 0 && !strings.HasSuffix(v.Cause.File, ".xml") {
		r.match[0].key, r.examples[0].status, r.examples[0].log = "status", r.examples[0].log, ""
		return firstSound(ctx, r, r.observing())
	}
	choices := []rule{r}
	if test := onlyFailedTest(v); test != "" {
		choices = append(choices, r.inTest(test))
	}
	return firstSound(ctx, append(choices, r.asOutput(), r.observing())...)
}

// FromFlakyTest drafts a rule that retests a job when this one test fails.
func FromFlakyTest(ctx context.Context, job, test string) (string, error) {
	if test = strings.TrimSpace(test); test == "" {
		return "", ErrNoCause
	}
	return firstSound(ctx, rule{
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

// inTest is r narrowed to one test, for a line that says too little alone.
func (r rule) inTest(test string) rule {
	r.match = []condition{testNamed(test), {"output", r.match[0].pattern}}
	r.examples = []example{{job: r.examples[0].job, log: junitReport(test, r.examples[0].log)}}
	return r
}

// observing is r for a line that is too common to explain anything.
func (r rule) observing() rule {
	r.observe = true
	r.comment = "This line says too little to explain a failure. Match a more telling one, then remove observe."
	return r
}

func onlyFailedTest(v *verdict.Verdict) string {
	failures := slices.DeleteFunc(slices.Clone(v.Failures), func(f verdict.Failure) bool { return f.Consequence })
	if len(failures) != 1 || failures[0].Kind != verdict.FailedTest {
		return ""
	}
	return failures[0].Name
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
func firstSound(ctx context.Context, choices ...rule) (string, error) {
	for _, r := range choices {
		text := r.yaml()
		report, err := ruletest.File(ctx, time.Time{}, rules.Source{Name: "draft", Text: []byte("packs: []\n" + text)})
		if err != nil {
			return "", fmt.Errorf("testing a draft: %w", err)
		}
		if report.OK() && len(report.Problems) == 0 {
			return text, nil
		}
	}
	return "", ErrNoCause
}
