package baseline_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/citriage/ci-triage/internal/baseline"
)

// The lines are composed.
func TestPrinted(t *testing.T) {
	for _, c := range []struct {
		passed, failed string
		same           bool
	}{
		{"error: no tty", "error: no tty", true},
		{"2026-01-02T10:00:00.1234567Z \x1b[31merror: no tty\x1b[0m\r", "error: no tty", true},
		{"#7 0.41 error: no tty", "#12 13.9 error: no tty", true},
		{"E0102 10:00:00.123456 77 a.go:12] lost", "E0102 23:59:01.000001 77 a.go:12] lost", true},
		{"at Mon Jan  2 10:00:00 2026: error", "at Tue Feb 13 11:30:09 2026: error", true},
		{"error after 900ms", "error after 1m2.5s", true},
		{"error after 12 ms, 3 MB", "error after 1.5 s, 870 kB", true},
		{"a.c:12:3: error: unused", "a.c:140:9: error: unused", true},
		{"a.py:12: error: unused", "a.py:14: error: unused", true},
		{"dial 10.0.0.4:41000 failed", "dial 10.1.2.30:39211 failed", true},
		{"no job 550e8400-e29b-41d4-a716-446655440000", "no job f47ac10b-58cc-4372-a567-0e02b2c3d479", true},
		{"no commit a1b2c3d", "no commit 9f8e7d6", true},
		{"pod web-7d9f8b6c5-x2xqz lost", "pod web-c6b5d4f97-4hkpw lost", true},
		{"cannot stat /tmp/tmpqwerty/a", "cannot stat /tmp/tmpzxcvbn/a", true},
		{"left v1.2.3 is retired", "left v1.10.0 is retired", true},

		{"12 passed, 0 failed", "12 passed, 3 failed", false},
		{"Failures: 1, Errors: 0", "Failures: 2, Errors: 0", false},
		{"failed:0", "failed:3", false},
		{"10/10 passed", "3/10 passed", false},
		{"GET /cart status 200", "GET /cart status 503", false},
		{"< HTTP/1.1 200", "< HTTP/1.1 503", false},
		{"exit code 0", "exit code 137", false},
		{"coverage: 81.5%", "coverage: 79.5%", false},
		{"error TS2345", "error TS2322", false},
		{"FAIL test1", "FAIL test2", false},
		{"FAIL test_1", "FAIL test_2", false},
		{"✓ adds", "✗ adds", false},
		{"  name: cart", "- name: cart", false},
		{strings.Repeat("word ", 200) + "ok", strings.Repeat("word ", 200) + "failed", false},
	} {
		b := baseline.New()
		b.Ask(c.failed)
		if _, err := b.Read(t.Context(), strings.NewReader("before\n"+c.passed+"\nafter")); err != nil {
			t.Fatal(err)
		}
		if got := b.Printed(c.failed); got != c.same {
			t.Errorf("after %q, Printed(%q) = %t", c.passed, c.failed, got)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	var log bytes.Buffer
	for i := 0; log.Len() < 32<<20; i++ {
		fmt.Fprintf(&log, "2026-01-02T10:00:00.1234567Z compiled example.com/shop/cart/part%d.go in %dms, cached as %x\n", i%900, i%700, i*7919)
	}
	b.SetBytes(int64(log.Len()))
	b.ReportAllocs()
	for b.Loop() {
		base := baseline.New()
		base.Ask("error: no tty")
		if _, err := base.Read(b.Context(), bytes.NewReader(log.Bytes())); err != nil {
			b.Fatal(err)
		}
	}
}
