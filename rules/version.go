package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/citriage/ci-triage/internal/strictyaml"
)

// A Version is a product release, to the minor number. The zero value is an
// unknown version.
type Version struct{ Major, Minor int }

// Compare returns -1, 0 or 1 as v is older than, the same as, or newer than w.
func (v Version) Compare(w Version) int {
	return cmp.Or(cmp.Compare(v.Major, w.Major), cmp.Compare(v.Minor, w.Minor))
}

// String returns the version as in "4.10".
func (v Version) String() string { return fmt.Sprintf("%d.%d", v.Major, v.Minor) }

// A VersionRange holds the versions from From up to, but not including,
// Before. A zero end is open.
type VersionRange struct{ From, Before Version }

// Contains reports whether v is known and in the range.
func (r VersionRange) Contains(v Version) bool {
	return v != Version{} && v.Compare(r.From) >= 0 && (r.Before == Version{} || v.Compare(r.Before) < 0)
}

// readVersion reads major.minor, with or without a leading v.
func readVersion(text string) (Version, bool) {
	before, after, _ := strings.Cut(strings.TrimPrefix(text, "v"), ".")
	major, majorErr := strconv.ParseUint(before, 10, 16)
	minor, minorErr := strconv.ParseUint(after, 10, 16)
	v := Version{int(major), int(minor)}
	return v, majorErr == nil && minorErr == nil && v != Version{}
}

var versionBound = regexp.MustCompile(`^([<>]=?|==?)?\s*([^\s,<>]+)[\s,]*`)

// parseVersionRange reads bounds that must all hold, as in ">=4.1 <4.5" or "4.10".
func parseVersionRange(v strictyaml.Value) VersionRange {
	var r VersionRange
	for rest := strings.TrimSpace(v.Text()); rest != "" || r == (VersionRange{}); {
		bound := versionBound.FindStringSubmatch(rest)
		if bound == nil {
			bound = make([]string, 3)
		}
		version, ok := readVersion(bound[2])
		if !ok {
			v.Errorf("%s is not a range of versions; use major.minor, as in 4.10 or '>=4.1 <4.5'", strictyaml.Quote(v.Text()))
			return VersionRange{}
		}
		next := Version{version.Major, version.Minor + 1}
		switch bound[1] {
		case ">=":
			r.narrow(version, Version{})
		case ">":
			r.narrow(next, Version{})
		case "<":
			r.narrow(Version{}, version)
		case "<=":
			r.narrow(Version{}, next)
		default:
			r.narrow(version, next)
		}
		rest = rest[len(bound[0]):]
	}
	if r.Before != (Version{}) && r.From.Compare(r.Before) >= 0 {
		v.Errorf("no version is in all of %s; give a lower and an upper bound, as in '>=4.1 <4.5'", strictyaml.Quote(v.Text()))
	}
	return r
}

func (r *VersionRange) narrow(from, before Version) {
	if from.Compare(r.From) > 0 {
		r.From = from
	}
	if before != (Version{}) && (r.Before == Version{} || before.Compare(r.Before) < 0) {
		r.Before = before
	}
}
