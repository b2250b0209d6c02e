package report

import "testing"

func TestPrintable(t *testing.T) {
	for text, want := range map[string]string{
		"plain\ttext, naïve → std::vector": "plain\ttext, naïve → std::vector",
		"a\r\n::stop-commands::x":          "a  ::stop-commands::x",
		"\x1b]0;title\a\u009b2J":           "\ufffd]0;title\ufffd\ufffd2J",
		"left\u202eright\u2028next":        "left\ufffdright next",
		"bad \xff byte":                    "bad \ufffd byte",
		"::error::x":                       ": :error::x",
		" \t\u200b:::error::x":             " \t: ::error::x",
		"see ###[error]x #\u200d#[group]":  "see ### [error]x ## [group]",
	} {
		if got := Printable(text); got != want {
			t.Errorf("Printable(%q) = %q, want %q", text, got, want)
		}
	}
}
