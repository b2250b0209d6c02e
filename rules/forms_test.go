package rules

import (
	"encoding/binary"
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"
)

// savings are the ways in which editors write a text to disk.
var savings = map[string]func(string) []byte{
	"plain":          func(s string) []byte { return []byte(s) },
	"mark":           func(s string) []byte { return []byte("\ufeff" + s) },
	"two marks":      func(s string) []byte { return []byte("\ufeff\ufeff" + s) },
	"CRLF":           func(s string) []byte { return []byte(crlf(s)) },
	"CRLF twice":     func(s string) []byte { return []byte(crlf(crlf(s))) },
	"CR":             func(s string) []byte { return []byte(strings.ReplaceAll(s, "\n", "\r")) },
	"no last break":  func(s string) []byte { return []byte(strings.TrimSuffix(s, "\n")) },
	"Ctrl-Z":         func(s string) []byte { return []byte(s + "\x1a") },
	"UTF-16LE":       func(s string) []byte { return encode(binary.LittleEndian, utf16.Encode([]rune("\ufeff"+crlf(s)))) },
	"UTF-16BE":       func(s string) []byte { return encode(binary.BigEndian, utf16.Encode([]rune("\ufeff"+s))) },
	"UTF-16LE, bare": func(s string) []byte { return encode(binary.LittleEndian, utf16.Encode([]rune(s))) },
	"UTF-16BE, bare": func(s string) []byte { return encode(binary.BigEndian, utf16.Encode([]rune(s))) },
	"UTF-32LE":       func(s string) []byte { return encode(binary.LittleEndian, []rune("\ufeff"+s)) },
	"UTF-32BE":       func(s string) []byte { return encode(binary.BigEndian, []rune("\ufeff"+s)) },
}

func crlf(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }

func encode[T uint16 | rune](order binary.ByteOrder, units []T) []byte {
	text, _ := binary.Append(nil, order, units) // fixed-size values always encode
	return text
}

var positions = regexp.MustCompile(`"Position":\{[^}]*\}`)

// meaning prints what a file loads to, without the places that it came from.
func meaning(t interface{ Fatal(...any) }, text []byte) string {
	set, err := Load(Source{Name: "f.yaml", Text: text})
	if err != nil {
		t.Fatal(err)
	}
	var own []*Rule
	for _, r := range set.Rules {
		if r.Pack == "" {
			own = append(own, r)
		}
	}
	printed, err := json.Marshal([]any{own, set.Policy, len(set.Rules)})
	if err != nil {
		t.Fatal(err)
	}
	return positions.ReplaceAllString(string(printed), "")
}

func TestEveryFormMeansTheSame(t *testing.T) {
	want := meaning(t, readFile(t, "testdata/forms/clean.yaml"))
	for _, path := range glob(t, "testdata/forms/*.yaml") {
		for name, save := range savings {
			t.Run(path+"/"+name, func(t *testing.T) {
				if got := meaning(t, save(string(readFile(t, path)))); got != want {
					t.Errorf("got  %s\nwant %s", got, want)
				}
			})
		}
	}
}

func TestProblemsKeepTheirPlaceHoweverSaved(t *testing.T) {
	text := string(readFile(t, "testdata/check/keys.yaml"))
	_, want := Check(today, Source{Text: []byte(text)})
	for name, save := range savings {
		if _, got := Check(today, Source{Text: save(text)}); got.Error() != want.Error() {
			t.Errorf("%s:\n%v\nwant:\n%v", name, got, want)
		}
	}
}
