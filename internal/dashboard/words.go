package dashboard

import (
	"cmp"
	"html/template"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// classes are those of failures, the most serious first.
var classes = []rules.Class{rules.Code, rules.Product, rules.Unknown, rules.Flake, rules.Infra}

var classNames = map[rules.Class]string{
	rules.Code: "Code", rules.Product: "Product", rules.Unknown: "Unexplained",
	rules.Flake: "Flake", rules.Infra: "Infrastructure", rules.None: "Passed",
}

var legNames = map[verdict.Leg]string{
	verdict.LegBefore: "before rollback", verdict.LegDuring: "during rollback",
	verdict.LegAfter: "after rollback", verdict.LegUnknown: "leg unknown",
}

var functions = func() template.FuncMap {
	all := template.FuncMap{
		"className":   className,
		"classes":     func() []rules.Class { return classes },
		"legName":     legName,
		"versions":    versions,
		"clock":       report.Clock,
		"verdictName": report.VerdictName,
		"issueName":   report.IssueName,
		"keyOf":       store.KeyOf,
		"testID":      func(suite, name string) verdict.TestID { return verdict.TestID{Suite: suite, Name: name} },
		"date":        func(t time.Time) string { return t.UTC().Format(time.DateOnly) },
		"when":        func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04") },
		"status":      http.StatusText,
		"text":        report.Printable,
		"count":       func(n int) string { return humanize.Comma(int64(n)) },
		"plural": func(n int, noun string) string {
			return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
		},
		"percent": report.Percent,
		"web":     web,
		"jobOf":   jobOf,
		"jobName": jobName,
		"why":     why,
		"excerpt": excerpt,
	}
	maps.Copy(all, visit{}.functions())
	return all
}()

func className(c rules.Class) string { return cmp.Or(classNames[c], string(c)) }
func legName(l verdict.Leg) string   { return cmp.Or(legNames[l], string(l)) }

func versions(older, newer string) string {
	return cmp.Or((&verdict.Rollback{Older: older, Newer: newer}).Versions(), "versions unknown")
}

// web returns an address if it is a web page's, and else "".
func web(address string) string {
	if u, err := url.Parse(address); err == nil && u.Host != "" && (u.Scheme == "https" || u.Scheme == "http") {
		return address
	}
	return ""
}

func jobOf(r store.Run) store.Job {
	return store.Job{Repository: r.Repository, Workflow: r.Workflow, Name: r.Job}
}

func jobName(job store.Job) string { return report.Printable(job.String()) }

// A reason is why a run failed, in a line.
type reason struct {
	Text   string
	Quoted bool // from the log
}

func why(v *verdict.Verdict) reason {
	if v == nil {
		return reason{}
	}
	if lead, ok := v.Lead(); ok {
		return reason{Text: lead.Title}
	}
	if v.Cause != nil {
		return reason{Text: strings.TrimSpace(v.Cause.Text), Quoted: true}
	}
	return reason{Text: cmp.Or(append(v.Notices[:len(v.Notices):len(v.Notices)], "No cause line was found")...)}
}
