package matrix

import (
	"slices"
	"strings"
	"testing"
)

func TestWhatOnlyTheFailedLegsHave(t *testing.T) {
	var legs []string
	for _, system := range []string{"ubuntu-latest", "windows-2022", "windows-2025"} {
		for _, version := range []string{"1.25", "1.26"} {
			legs = append(legs, "test ("+system+", "+version+")")
		}
	}
	for _, c := range []struct{ failed, cancelled, want string }{
		{failed: "windows", want: "Windows"},
		{failed: "1.26", want: "1.26"},
		{failed: "windows-2025, 1.25", want: "Windows 1.25"},
		{failed: "test", want: ""},
		{failed: "windows", cancelled: "ubuntu-latest, 1.26", want: ""},
		{failed: "windows-2022", cancelled: "windows-2025", want: "Windows"},
	} {
		ended := func(how string) func(string) bool {
			return func(leg string) bool { return how != "" && strings.Contains(leg, how) }
		}
		passed := slices.DeleteFunc(slices.DeleteFunc(append([]string{"lint (macos)", "test"}, legs...), ended(c.failed)), ended(c.cancelled))
		notPassed := slices.DeleteFunc(append([]string{"docs (ubuntu-latest)"}, legs...), func(leg string) bool { return slices.Contains(passed, leg) })
		var only [][]string
		for _, leg := range legs {
			if ended(c.failed)(leg) {
				only = append(only, Only(leg, passed, notPassed))
			}
		}
		if got := strings.Join(Shared(only...), " "); got != c.want {
			t.Errorf("with %q failed and %q cancelled: %q, want %q", c.failed, c.cancelled, got, c.want)
		}
	}
}
