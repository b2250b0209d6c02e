package phase

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"

	"github.com/citriage/ci-triage/rules"
)

// A release is a version with its patch number, which is -1 if unknown.
type release struct {
	rules.Version
	patch int
}

// versionsOf returns the versions of the product in a run, sorted, and the lowest patch
// number of the first: from the cluster's history, else the logs, else the job's name.
func (s *Signs) versionsOf(in Input) (versions []rules.Version, patch int) {
	var found []release
	for _, e := range in.History {
		found = append(found, leadingVersion(e.Version)...)
	}
	if len(found) == 0 {
		found = s.versionsInText(in)
	}
	slices.SortFunc(found, func(a, b release) int {
		return cmp.Or(a.Compare(b.Version), cmp.Compare(uint(a.patch), uint(b.patch))) // an unknown one last
	})
	for _, r := range slices.Backward(found) {
		versions, patch = append(versions, r.Version), max(r.patch, 0)
	}
	slices.Reverse(versions)
	return slices.Compact(versions), patch
}

func (s *Signs) versionsInText(in Input) (found []release) {
	for _, seen := range in.Files {
		for _, sign := range s.versions {
			if at := seen.byPattern[sign]; at != nil {
				found = slices.Concat(found, s.version(sign, at.first), s.version(sign, at.last))
			}
		}
	}
	// A log may name one end of an upgrade, and the job both.
	if !slices.ContainsFunc(found, func(r release) bool { return !names(in.Job, r.Version) }) {
		found = append(found, versionsIn(in.Job)...)
	}
	return found
}

// endsOf returns the versions that a run started from and set out for. Where it shows only
// one, that may be either end, or both.
func endsOf(in Input, s Situation) (older, newer rules.Version) {
	if len(s.Versions) == 0 {
		return older, newer
	}
	first, last := s.Versions[0], s.Versions[len(s.Versions)-1]
	if first != last || len(in.History) > 0 || names(s.Turn.Line.Text, first) {
		older = first
	}
	if first != last || len(in.History) > 1 || names(s.SetOut.Line.Text, last) {
		return older, last
	}
	for _, r := range versionsIn(in.Job) { // it is named for the release that it tests
		if r.Compare(last) >= 0 && r.Compare(newer) > 0 {
			newer = r.Version
		}
	}
	return older, newer
}

// goalOf returns the version that a cluster was last to reach.
func goalOf(h History, s Situation, p progress) string {
	switch {
	case len(h) > 0 && h[0].Version != "":
		return h[0].Version
	case s.older == s.newer || s.older == rules.Version{} || s.newer == rules.Version{}:
		return ""
	case p.turned:
		return s.older.String()
	case p.forward:
		return s.newer.String()
	}
	return ""
}

// version returns the release that a sign captures in a line, if it captures one.
func (s *Signs) version(sign int, line seenLine) []release {
	return leadingVersion(s.table.Regexp(sign).Capture("version", string(line.text)))
}

var versionNumber = regexp.MustCompile(`(\d{1,4})\.(\d{1,4})(?:\.(\d{1,6}))?(?:\.\d+)*`)

// versionsIn returns the releases that a text names. Unreleased builds are
// numbered 0.0, which says nothing.
func versionsIn(text string) (releases []release) {
	for _, m := range versionNumber.FindAllStringSubmatch(text, -1) {
		major, _ := strconv.Atoi(m[1])
		minor, _ := strconv.Atoi(m[2])
		patch, _ := strconv.Atoi(cmp.Or(m[3], "-1"))
		if major+minor > 0 {
			releases = append(releases, release{rules.Version{Major: major, Minor: minor}, patch})
		}
	}
	return releases
}

func names(text string, v rules.Version) bool {
	return slices.ContainsFunc(versionsIn(text), func(r release) bool { return r.Version == v })
}

// leadingVersion returns the first release that a text names, if it names any.
func leadingVersion(text string) []release {
	return versionsIn(versionNumber.FindString(text))
}
