package scan

import "testing"

func TestPaddedWordsStayOutOfTheLongFilter(t *testing.T) {
	for text, want := range map[string]bool{
		" OK         ":         true,
		"         OK":          true,
		"FAIL       ":          false,
		"========DIFF========": false,
		"------------":         false, // no filter does better
		"connection reset":     false,
	} {
		if got := isPadded(text); got != want {
			t.Errorf("isPadded(%q) = %v, want %v", text, got, want)
		}
	}
}
