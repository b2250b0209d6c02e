package clip

import "testing"

func TestClip(t *testing.T) {
	for _, c := range []struct {
		text         string
		limit        int
		bytes, shown string
	}{
		{"", 0, "", ""},
		{"abc", 3, "abc", "abc"},
		{"abc", 2, "ab", "ab…"},
		{"a€b", 3, "a", "a…"},
		{"a€b", 4, "a€", "a€…"},
		{"€", 2, "", "…"},
	} {
		if bytes, shown := Bytes(c.text, c.limit), Ellipsis(c.text, c.limit); bytes != c.bytes || shown != c.shown {
			t.Errorf("%q to %d bytes: got %q and %q, want %q and %q", c.text, c.limit, bytes, shown, c.bytes, c.shown)
		}
	}
}
