package match

import (
	"regexp"
	"slices"
	"strings"

	"github.com/citriage/ci-triage/internal/cause"
	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/scan"
)

// A subject is what an outage was about. A failed fetch breaks only what was
// being fetched, so a later complaint about something else is a failure itself.
type subject struct {
	// words are those of each hit and of the lines that lead to it, with the position of the first such hit.
	words map[string]int
	// fetch is the position of the first hit that speaks of fetching. Other trouble may break anything.
	fetch int
}

func newSubject(out *failure.Output, hits []bool) subject {
	s := subject{map[string]int{}, len(hits)}
	unread := 0
	for at, hit := range hits {
		if !hit {
			continue
		}
		if out.Kinds[at].Has(cause.Transfer) {
			s.fetch = min(s.fetch, at)
		}
		for i := max(unread, at-reportGap); i <= at; i++ {
			if !cause.OneProgram(out.Streams[i], out.Streams[at]) {
				continue
			}
			_, text := scan.SplitPrefix(out.Lines[i].Text)
			for _, w := range words(text) {
				if _, seen := s.words[w]; !seen {
					s.words[w] = at
				}
			}
		}
		unread = at + 1
	}
	return s
}

// covers reports whether the line at a position names nothing, or something that an outage before
// it was about. It covers any missing file, package or submodule, as a downloader seldom says what it was for.
func (s subject) covers(at int, line string) bool {
	names := words(strings.Join(identifier.FindAllString(clip.Bytes(line, maxQuotedBytes), -1), " "))
	return at < s.fetch || len(names) == 0 || missingFile.MatchString(line) || slices.ContainsFunc(names, func(w string) bool {
		hit, said := s.words[w]
		return said && hit < at
	})
}

var (
	missingFile = regexp.MustCompile(`(?i)no such file|: not found$|\b(?:cannot|can't|could not) (?:(?:find or )?open|find (?:the )?(?:path|\w*file))\b|\bpath \S+ does not exist|cannot find \S+\.zip\b|unable to find (?:a match:|current revision)`)
	// identifier matches a name: it is quoted, or has punctuation inside it.
	identifier = regexp.MustCompile("['\"‘`][^\\s'\"’`]+['\"’`]|\\S*\\w[-_.:/@+=]+\\w\\S*")
	// whereabouts matches what unrelated things share: a server, or the directories above a file.
	whereabouts = regexp.MustCompile(`\w+://[^/\s]*|(?:^|[\s'"(=])(?:[A-Z]:)?(?:[/\\][^/\\\s]+)+[/\\]`)
	// word matches enough letters to be no coincidence.
	word = regexp.MustCompile(`[a-z][a-z\d]{3,}`)
)

func words(line string) []string {
	return word.FindAllString(strings.ToLower(whereabouts.ReplaceAllString(clip.Bytes(line, maxQuotedBytes), " ")), -1)
}
