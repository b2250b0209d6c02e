package report

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/verdict"
)

// A Source is the project's code at the commit that failed. The zero value links to nothing.
type Source struct {
	Repository string // the address of its page
	Commit     string
	Changed    verdict.ChangedFiles
}

// address returns that of a place's page, or "".
func (s Source) address(at verdict.Location) string {
	if s.Repository == "" || at.File == "" {
		return ""
	}
	page := url.URL{Path: "/blob/" + s.Commit + "/" + s.Changed.Resolve(at.File)}
	if at.Line > 0 {
		page.Fragment = fmt.Sprint("L", at.Line)
	}
	return s.Repository + page.String()
}

// message quotes what a failure said, with a link to its place. quote makes the code spans.
func (s Source) message(text string, at verdict.Location, quote func(string) string) string {
	text = clip.Ellipsis(strings.TrimPrefix(text, "##[error]"), maxSentence)
	address := s.address(at)
	switch {
	case address == "":
		return quote(text)
	case at.Line > 0 && strings.Contains(strings.ReplaceAll(text, `\`, "/"), at.String()):
		return link(quote(text), address)
	}
	return strings.TrimSpace(quote(text) + " at " + link(quote(clip.Ellipsis(at.String(), maxName)), address))
}
