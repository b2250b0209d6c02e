package rules

import (
	"cmp"
	"fmt"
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
