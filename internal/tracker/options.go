package tracker

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/internal/secret"
)

// New returns the trackers that an operator lists, each as KIND=URL and further
// KEY=VALUE options, with commas between. docs/bugs.md has the options.
func New(listed []string, log logrus.FieldLogger, now func() time.Time) (*Trackers, error) {
	t := &Trackers{log: log, now: now, cache: map[cacheKey]cached{}, away: map[string]time.Time{}}
	for _, text := range listed {
		o, err := parseOptions(text)
		var s site
		if err == nil {
			s, err = o.site(log, now)
		}
		if err != nil {
			// The text is not quoted, as a mistaken one may hold a password.
			return nil, fmt.Errorf("tracker %d: %w", len(t.sites)+1, err)
		}
		t.sites, t.secrets = append(t.sites, s), append(t.secrets, o.token)
	}
	return t, nil
}

type options struct {
	kind, address string
	aliases, keys []string
	user          string
	token         func() string
	fields        url.Values // of the form for a new bug
}

// optionsOf lists each kind's options.
var optionsOf = map[string][]string{
	"github":   {"token-file"},
	"jira":     {"token-file", "user", "alias", "key", "form"},
	"bugzilla": {"token-file", "alias", "form"},
}

func parseOptions(text string) (o options, err error) {
	parts := strings.Split(text, ",")
	o.kind, o.address, _ = strings.Cut(strings.TrimSpace(parts[0]), "=")
	o.kind, o.token = strings.ToLower(o.kind), func() string { return "" }
	if optionsOf[o.kind] == nil {
		return o, errors.New("write github=URL, jira=URL or bugzilla=URL")
	}
	if o.address, err = siteAddress(o.address); err != nil {
		return o, err
	}
	for _, part := range parts[1:] {
		key, value, _ := strings.Cut(strings.TrimSpace(part), "=")
		if !slices.Contains(optionsOf[o.kind], key) || value == "" {
			return o, fmt.Errorf("after a comma, write OPTION=VALUE; %s takes %s", o.kind, english.WordSeries(optionsOf[o.kind], "and"))
		}
		if err := o.set(key, value); err != nil {
			return o, fmt.Errorf("%s: %w", key, err)
		}
	}
	return o, nil
}

func (o *options) set(key, value string) (err error) {
	switch key {
	case "user":
		o.user = value
	case "key":
		o.keys = append(o.keys, strings.ToUpper(value))
	case "form":
		o.fields, err = url.ParseQuery(value)
	case "alias":
		value, err = siteAddress(value)
		o.aliases = append(o.aliases, value)
	case "token-file":
		var file *secret.File
		file, err = secret.OpenFile(value)
		o.token = func() string { return file.Text() }
	}
	return err
}

func siteAddress(text string) (string, error) {
	u, err := url.Parse(strings.TrimRight(text, "/"))
	switch {
	case err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" || u.RawQuery != "":
		return "", errors.New("give the tracker's address, as in https://bugs.example")
	case u.User != nil:
		return "", errors.New("the address must not hold credentials; use token-file")
	}
	return u.String(), nil
}

func (o options) site(log logrus.FieldLogger, now func() time.Time) (site, error) {
	switch o.kind {
	case "jira":
		return jira{o}, nil
	case "bugzilla":
		return bugzilla{o}, nil
	}
	return newGitHub(o, log, now)
}

func (o options) String() string { return o.address }

// addresses returns those by which the site's bugs may be linked.
func (o options) addresses() []string { return append([]string{o.address}, o.aliases...) }

// formAt returns a form's address, with the operator's fields and two more.
func (o options) formAt(path, titleField, title, bodyField, body string) string {
	if o.fields == nil {
		return ""
	}
	return o.address + path + "?" + o.fields.Encode() + "&" + url.Values{titleField: {title}, bodyField: {body}}.Encode()
}
