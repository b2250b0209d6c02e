package scan

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// prefixes gives the stream of each. All are composed.
var prefixes = [][2]string{
	{"#12 3.456 ", "#12"},
	{"#7 1234.5 ", "#7"},
	{"3.456 ", ""},
	{"123.4 ", ""},
	{"[2031-04-05T06:07:08.123Z] ", ""},
	{"2031-04-05T06:07:08.123456Z 01O ", ""},
	{"2031-04-05T06:07:08.123456Z 01E ", ""},
	{"2031-04-05T06:07:08.123456Z 00O+", ""},
	{"2031-04-05T06:07:08Z ", ""},
	{"2031-04-05T06:07:08.1+02:00 ", ""},
	{"2031-04-05 06:07:08,123 ", ""},
	{"10:41:07 ", ""},
	{"[10:41:07.25] ", ""},
	{"[10:41:07]: ", ""},
	{"[10:41:07]: ▸ ", ""},
	{"Apr 05 10:41:07 ", ""},
	{"Dec  5 10:41:07 ", ""},
	{"[unit-tests : run] ", "[unit-tests"},
	{"api-1  | ", "api-1"},
	{"api_1 | ", "api_1"},
	{"postgres    | ", "postgres"},
	{"web:test: ", "web:test"},
	{"ui#test: ", "ui:test"},
	{"web-app:check-types: ", "web-app:check-types"},
	{"@scope/web:test:unit: ", "@scope/web:test:unit"},
	{"@scope/web.site:anything: ", "@scope/web.site:anything"},
	{"packages/web test: ", "packages/web test"},
	{". build:prod: ", ". build:prod"},
	{"10:41:07 api-1  | web:test: ", "api-1 web:test"},
	{"[10:41:07] #3 0.100 packages/a lint: ", "#3 packages/a lint"},
}

func TestSplitPrefix(t *testing.T) {
	check := func(line, wantStream, wantBody string) {
		t.Helper()
		if stream, body := SplitPrefix(line); stream != wantStream || body != wantBody {
			t.Errorf("SplitPrefix(%q) = %q, %q; want %q, %q", line, stream, body, wantStream, wantBody)
		}
	}
	for _, p := range prefixes {
		for _, body := range []string{"FAIL a", "  indented", "\tat b", ""} {
			check(p[0]+body, p[1], body)
		}
		check(strings.TrimSpace(p[0]), p[1], "")
	}
	check("#12 ERROR: process failed", "#12", "ERROR: process failed")
	check("#12 DONE 0.3s", "#12", "DONE 0.3s")
	check("#12 [build 2/4] RUN make", "#12", "[build 2/4] RUN make")
	check("db-1  | a | b", "db-1", "a | b")
	for _, line := range []string{
		"", "12 | x", "  12 | x", "name | value", "name   | a | b", "File      | % Stmts", "index.js  | 100", "env | sort",
		"file.go:12: x", "file.go:test: x", "error:foo: x", "error:build: x", "std::vec: x", "std::test: x", "group:artifact: x",
		"org.example:test-utils: x", "web:test:x", "test result: ok", "failed test: a", "tests/a.py test: x", "https://example.com: x",
		"#0 0x4f5 in main", "#1 /app/a.php(12): f()", "#2 [internal function]: f()", "#12", "# 12 3.456 x", "1.5 seconds", "1.2.3 x",
		"[INFO] x", "[web] x", "[10:41:07 INFO] x", "10:41:07: x", "10:41 x", "2031-04-05 x",
		"Map 05 10:41:07 x", "Apr 05 10:41:07.123 I x", "Apr 05 10:41:07: x", "Apr 5", "[web : a b] x", "[web : ] x", "[web : a]x",
	} {
		check(line, "", line)
	}
}

func TestCleaningWorksBehindAPrefix(t *testing.T) {
	for _, p := range prefixes {
		for _, raw := range []string{
			"\x1b[31mFAIL\x1b[0m",
			"10%\r50%\r\x1b[Kdone",
			"got 1/3 kB\rgot 2/3 kB",
			"\rerror: x",
			"error: x\r          \r\x1b[K",
			"--- FAIL: A (0.1s)\r--- FAIL: B (0.1s)",
			`{"Action":"output","Test":"T","Output":"--- FAIL: T\n"}`,
			`{"level":"info","msg":"a\n\n  b"}`,
			`{"log":"{\"level\":\"error\",\"msg\":\"hi\"}\n","stream":"stdout"}`,
		} {
			if got, want := Clean(p[0]+raw), p[0]+strings.ReplaceAll(Clean(raw), "\n", "\n"+p[0]); got != want {
				t.Errorf("Clean(%q) = %q, want %q", p[0]+raw, got, want)
			}
		}
	}
	if got := Clean("10:41:07 1%\r10:41:08 2%"); got != "10:41:08 2%" {
		t.Errorf("a piece with a prefix of its own became %q", got)
	}
}

func TestPatternsSeeTheLineAndItsBody(t *testing.T) {
	const line = "api-1  | FAIL a"
	got := hitsOf(t, mustCompile(t, `^FAIL`, `^api-1 +\| FAIL`, `FAIL`, `^\S`, `^a$`), &splitter{size: 64, r: strings.NewReader(line)})
	want := []keptHit{{1, 1, line, 0, true}, {1, 1, line, 1, false}, {1, 1, line, 2, false}, {1, 1, line, 3, false}}
	if !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestPrefixFormsCoverEveryPrefix(t *testing.T) {
	forms, found := regexp.MustCompile(prefixForms().String()), 0
	r := rand.New(rand.NewPCG(3, 3))
	for range 200_000 {
		var line string
		for range 1 + r.IntN(6) {
			line += pick(r, "web", "@a", "-1", "_", "/", ".", " ", " ", ":", ":", "|", " | ", "test", "test:", "A", "#", "[", "]", "1", "23", "456", "10:41:07", "2031-04-05T", "DONE", "Apr 05 ", "[a : ", "b] ")
		}
		if prefixSize([]byte(line)) > 0 {
			if found++; !forms.MatchString(line) {
				t.Fatalf("%q has a prefix, but none of the forms", line)
			}
		}
	}
	if found < 1000 {
		t.Errorf("only %d lines had a prefix", found)
	}
}
