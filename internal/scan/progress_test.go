package scan

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestRepeatedProgress(t *testing.T) {
	tests := []struct{ name, raw, want string }{
		{"a counter", "1/9 kB\r2/9 kB\r3/9 kB\r4/9 kB\r5/9 kB\r6/9 kB\r7/9 kB\r8/9 kB\rdone", "7 hidden, 8/9 kB|0 hidden, done"},
		{"a number that grows", "7 kB\r8 kB\r9 kB\r10 kB\r11 kB\r12 kB\r13 kB\r14 kB\r15 kB", "8 hidden, 15 kB"},
		{"no number", "1%\rsome text\rsome text\rsome text\rsome text", "1 hidden, some text|0 hidden, some text|0 hidden, some text|0 hidden, some text"},
		{"digits that make a prefix", strings.Repeat("web:e3e: 1%\r", 3) + strings.Repeat("web:e2e: 2%\rweb:e3e: 3%\r", 2) + "x", "7 hidden, web:e2e: x"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			p := keptPage{sharedPage: new(sharedPage)}
			p.clean([]byte(test.raw))
			var got []string
			for _, l := range p.appendLines(nil, 0, len(p.lines)) {
				got = append(got, fmt.Sprintf("%d hidden, %s", len(l.Hidden), l.Text))
			}
			if !slices.Equal(got, strings.Split(test.want, "|")) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
