package dashboard

import (
	"cmp"
	"fmt"
	"html/template"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/store"
)

const (
	maxDays  = 36500
	maxPage  = 2000
	pageSize = 50
)

// A visit is what an address asks for.
type visit struct {
	url.Values
	Path string // without its leading slash
	Days int    // the period; 0 for all of history
	Page int    // of a long list, from 1

	now, since time.Time
}

func newVisit(address *url.URL, now time.Time) (visit, error) {
	v := visit{Values: address.Query(), Path: strings.TrimPrefix(address.Path, "/"), now: now}
	var err error
	if v.Days, err = v.number("days", maxDays); err != nil {
		return v, err
	}
	if v.Days > 0 {
		v.since = now.UTC().AddDate(0, 0, 1-v.Days).Truncate(store.Day)
	}
	v.Page, err = v.number("page", maxPage)
	v.Page = max(v.Page, 1)
	return v, err
}

func (v visit) number(name string, most int) (int, error) {
	n, err := strconv.Atoi(cmp.Or(v.Get(name), "0"))
	if err != nil || n < 0 || n > most {
		return 0, problem{http.StatusBadRequest, fmt.Sprintf("In the address, %s must be a whole number up to %d.", name, most)}
	}
	return n, nil
}

func (v visit) offset() int { return (v.Page - 1) * pageSize }

// fingerprint returns the one that the address names, however it was pasted.
func (v visit) fingerprint() string { return strings.ToLower(strings.TrimSpace(v.Get("fingerprint"))) }

// job returns the job that the address names, if any.
func (v visit) job() *store.Job {
	job := store.Job{Repository: v.Get("repo"), Workflow: v.Get("workflow"), Name: v.Get("job")}
	if !v.Has("job") && job.Workflow == "" {
		return nil
	}
	return &job
}

// functions are the template functions that depend on the visit.
func (v visit) functions() template.FuncMap {
	return template.FuncMap{
		"visit":    func() visit { return v },
		"link":     v.link,
		"jobLink":  v.jobLink,
		"ruleLink": v.ruleLink,
		"testLink": v.testLink,
	}
}

// link returns the address of a page in the same period. Names and values alternate in pairs.
func (v visit) link(page string, pairs ...string) string {
	query := url.Values{}
	for i := 0; i+1 < len(pairs); i += 2 {
		query.Set(pairs[i], pairs[i+1])
	}
	return v.address(page, query)
}

func (v visit) address(page string, query url.Values) string {
	if v.Days > 0 {
		query.Set("days", strconv.Itoa(v.Days))
	}
	return relative(page, query)
}

func (v visit) jobLink(page string, job store.Job) string {
	return v.link(page, "job", job.Name, "repo", job.Repository, "workflow", job.Workflow)
}

// With returns this page's address with one number changed, or left out if it is 0.
func (v visit) With(name string, n int) string {
	query := maps.Clone(v.Values)
	query.Del("page")
	if query.Del(name); n != 0 {
		query.Set(name, strconv.Itoa(n))
	}
	return relative(v.Path, query)
}

// Periods returns the numbers of days to choose among, this visit's included.
func (v visit) Periods() []int {
	return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values([]int{7, 30, 90, v.Days}))), func(days int) bool { return days == 0 })
}

// Root returns the relative address of the first page, which is not "./" only
// for a path that does not exist.
func (v visit) Root() string { return cmp.Or(strings.Repeat("../", strings.Count(v.Path, "/")), "./") }

func relative(page string, query url.Values) string {
	return (&url.URL{Path: "./" + page, RawQuery: query.Encode()}).String()
}

// A pager says which part of a list a page has, and links to the others.
type pager struct {
	First, Last, Total int // counting from 1; Last is below First past the end
	Noun               string
	Previous, Next     string
}

func (v visit) pager(total int, noun string) pager {
	p := pager{First: v.offset() + 1, Last: min(total, v.offset()+pageSize), Total: total, Noun: noun}
	if v.Page > 1 {
		p.Previous = v.With("page", v.Page-1)
	}
	if p.Last < total && v.Page < maxPage {
		p.Next = v.With("page", v.Page+1)
	}
	return p
}

// paged cuts a whole list to the visit's page.
func paged[T any](v visit, all []T, noun string) ([]T, pager) {
	p := v.pager(len(all), noun)
	return all[min(v.offset(), p.Last):p.Last], p
}
