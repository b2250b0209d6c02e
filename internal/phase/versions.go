package phase

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/citriage/ci-triage/rules"
)

// versionsOf returns the versions of the product in a run, sorted: from the
// cluster's history, else the logs, else the job's name.
func (s *Signs) versionsOf(in Input) []rules.Version {
	var found []rules.Version
	for _, e := range in.History {
		found = append(found, leadingVersion(e.Version)...)
	}
	if len(found) > 0 {
		return sortedVersions(found)
	}
	for _, seen := range in.Files {
		for _, sign := range s.versions {
			if at := seen.byPattern[sign]; at != nil {
				found = slices.Concat(found, s.version(sign, at.first), s.version(sign, at.last))
			}
		}
	}
	// A log may name one end of an upgrade, and the job both.
	named := versionsIn(in.Job)
	if !slices.ContainsFunc(found, func(v rules.Version) bool { return !slices.Contains(named, v) }) {
		found = named
	}
	return sortedVersions(found)
}

// version returns the release that a sign captures in a line, if it captures one.
func (s *Signs) version(sign int, line seenLine) []rules.Version {
	return leadingVersion(s.table.Regexp(sign).Capture("version", string(line.text)))
}

func sortedVersions(versions []rules.Version) []rules.Version {
	slices.SortFunc(versions, rules.Version.Compare)
	return slices.Compact(versions)
}

var versionNumber = regexp.MustCompile(`(\d{1,4})\.(\d{1,4})(?:\.\d+)*`)

// versionsIn returns the releases that a text names. Unreleased builds are
// numbered 0.0, which says nothing.
func versionsIn(text string) (versions []rules.Version) {
	for _, m := range versionNumber.FindAllStringSubmatch(text, -1) {
		major, _ := strconv.Atoi(m[1])
		minor, _ := strconv.Atoi(m[2])
		if v := (rules.Version{Major: major, Minor: minor}); v != (rules.Version{}) {
			versions = append(versions, v)
		}
	}
	return versions
}

// leadingVersion returns the first release that a text names, if it names any.
func leadingVersion(text string) []rules.Version {
	return versionsIn(versionNumber.FindString(text))
}
