package scan

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestClean(t *testing.T) {
	const stamp = "2031-04-05T06:07:08.1234567Z "
	for _, c := range []struct{ name, raw, want string }{
		{"plain", "\tat main.go:3  ", "\tat main.go:3  "},
		{"CRLF", "a \r\nb\r\r\n \r\n", "a \nb\n "},
		{"byte-order marks", "\uFEFFa\n\uFEFF" + stamp + "b\uFEFFc", "a\nbc"},
		{"timestamp", stamp + "##[error]failed", "##[error]failed"},
		{"timestamp alone", strings.TrimSpace(stamp) + "\r\nb", "\nb"},
		{"a program's own time", stamp + "2031-04-05T06:07:08.123Z ERROR", "2031-04-05T06:07:08.123Z ERROR"},
		{"no timestamp", "2031-04-05T06:07:08.1234567Zebra", "2031-04-05T06:07:08.1234567Zebra"},
		{"gh run view", "unit\tRun tests\t\uFEFF" + stamp + "^[[31mFAIL^[[0m\t^[a-z]", "FAIL\t^[a-z]"},
		{"a table", "a\tb\tc\t" + stamp + "^[[0m", "a\tb\tc\t" + stamp + "^[[0m"},
		{"colour", "\x1b[1;38;5;196mE\x1b(B\x1b[m: x\x1b[K", "E: x"},
		{"cursor", "\x1b[?25l\x1b7\x1b[2Aa\x1b8", "a"},
		{"hyperlink", "\x1b]8;;https://example.com\x1b\\text\x1b]8;;\a", "text"},
		{"unfinished codes", "a\x1b[3\nb\x1b\n\x1b]error\n\x1berror", "a\nb\nerror\nerror"},
		{"replaced ESC", "\uFFFD[31mFAIL\uFFFD[0m ␛[1mx", "FAIL x"},
		{"real U+FFFD", "\uFFFD[error] \uFFFD", "\uFFFD[error] \uFFFD"},
		{"progress", "10%\r50%\r\x1b[Kdone\r\n", "done"},
		{"wiped out", "error: x\r          \r\x1b[K\n", "error: x"},
		{"counter", "got 1/3 kB\rgot 2/3 kB\rgot 3/3 kB, done", "got 3/3 kB, done"},
		{"lines ended by CR", "--- FAIL: A (0.1s)\r  reset\r\r--- FAIL: B (0.1s)\r\n", "--- FAIL: A (0.1s)\n  reset\n\n--- FAIL: B (0.1s)"},
		{"spinner", "- wait\x1b[1G| wait\x1b[Gready", "ready"},
		{"backspace", "\bé\bab\b\bc", "c"},
		{"no-break space", "é\u00a0a\u00a0", "é a "},
		{"controls", "a\x00\a\x7f\fb", "ab"},
		{"some UTF-16 output", "o\x00k\x00\r\x00\n\x00error: é", "ok\nerror: é"},
		{"invalid UTF-8", "\xff\xfeError: caf\xe9\xe9 ✗\xe2\x9c", "Error: caf\uFFFD ✗"},
		{"Docker", `{"log":"\u001b[31mE: \"x\"\r\n","stream":"stderr","time":"t"}`, `E: "x"`},
		{"logrus in Docker", `{"log":"{\"level\":\"info\",\"msg\":\"hi\"}\n","stream":"stdout"}`, "hi"},
		{"logrus", stamp + `{"error":"exit 1","level":"error","msg":"step failed"}`, "step failed: exit 1"},
		{"long message", `{"level": "info", "msg": "a\n\nb"}`, "a\n\nb"},
		{"go test", `{"Action":"run","Test":"T"}` + "\n" + `{"Action":"output","Test":"T","Output":"--- FAIL: T\n"}`, "--- FAIL: T"},
		{"a server's answer", `{"message":"Bad credentials","status":"401"}`, `{"message":"Bad credentials","status":"401"}`},
		{"a policy", `{"Action":"s3:Get","Effect":"Deny"}`, `{"Action":"s3:Get","Effect":"Deny"}`},
		{"broken JSON", `{"level":"info","msg":"a}`, `{"level":"info","msg":"a}`},
	} {
		if got := Clean(c.raw); got != c.want {
			t.Errorf("%s: Clean(%q) = %q, want %q", c.name, c.raw, got, c.want)
		}
	}
}

func TestHiddenTextIsMatchedOncePerLine(t *testing.T) {
	record := `{"component":"entrypoint","level":"error","msg":"error in step"}`
	m := mustCompile(t, `^error`, `"component":"entrypoint"`, `%`)
	got := hitsOf(t, m, &splitter{size: 64, r: strings.NewReader(
		"error: lost\r\x1b[K1%\r2%\n" + record + "\n" + `{"level":"info","msg":"a\nerror: b"}` + "\nerror: c\n")})
	want := []keptHit{
		{1, 1, "error: lost", 0, false}, {1, 1, "2%", 2, false},
		{2, 2, "error in step", 0, false}, {2, 2, record, 1, false},
		{4, 3, "error: b", 0, false}, {5, 4, "error: c", 0, false},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func FuzzClean(f *testing.F) {
	f.Add("\uFEFF2031-04-05T06:07:08.1234567Z \x1b[1ma\r\uFFFD[0m\xff\b\x1b]0;t\a\n" + `{"log":"{\"msg\":\"a\\nb\"}"}`)
	f.Add("2031-04-0\nT06:07:08.1234567Z")
	f.Fuzz(func(t *testing.T, raw string) {
		var p page
		p.clean([]byte(raw))
		if p.newlines != strings.Count(raw, "\n") {
			t.Errorf("counted %d line ends in %q", p.newlines, raw)
		}
		for i, s := range p.segments {
			text := string(p.segment(i))
			if int(s.line) >= len(p.lines) || !utf8.ValidString(text) ||
				strings.ContainsFunc(text, func(r rune) bool { return r == '\uFEFF' || r < utf8.RuneSelf && r != '\t' && !isPlain(byte(r)) }) {
				t.Errorf("%q leaves the segment %q", raw, text)
			}
		}
	})
}
