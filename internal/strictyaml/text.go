package strictyaml

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Text returns a file as UTF-8 with \n line ends, however an editor saved it.
// Positions refer to this text.
func Text(raw []byte) string {
	if enc := wideEncoding(string(raw[:min(len(raw), 4)])); enc != nil {
		if decoded, err := enc.NewDecoder().Bytes(raw); err == nil {
			raw = decoded
		}
	}
	text := strings.TrimLeft(string(raw), "\ufeff")
	text = strings.TrimRight(text, "\x00\x1a") // padding, and DOS's end-of-file mark
	if strings.Contains(text, "\r") {
		text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
	}
	return text
}

// versionDirective is the first line that some editors' templates write.
var versionDirective = regexp.MustCompile(`^%YAML 1\.\d\b`)

// withoutDirective makes a comment of a directive, as the parser refuses 1.2.
func withoutDirective(text string) string {
	if versionDirective.MatchString(text) {
		return "#" + text[1:]
	}
	return text
}

// wideEncoding knows UTF-16 and UTF-32 by a byte-order mark, or by the zeros
// beside a first character that is ASCII, as section 5.2 of YAML 1.2 lays down.
// The parser and unicode.BOMOverride know only UTF-16 with a mark, and rule
// files in the other forms must go on loading.
func wideEncoding(head string) encoding.Encoding {
	switch {
	case len(head) < 2:
		return nil
	case head == "\xff\xfe\x00\x00" || head[1:] == "\x00\x00\x00":
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case head[:2] == "\x00\x00":
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case head[:2] == "\xff\xfe" || head[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case head[:2] == "\xfe\xff" || head[0] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// checkCharacters reports the first character of each line that YAML forbids
// or would misread. The parser would stop at one, and not say where.
func (r *report) checkCharacters(text string) {
	number := 0
	for line := range strings.Lines(text) {
		if number++; r.stopped {
			return
		}
		column, indenting := 0, true
		for i, c := range line {
			column++
			if c >= ' ' && c <= '~' || c == '\n' || c == '\t' {
				indenting = indenting && c == ' '
			} else if message := badCharacter(c, line[i:], indenting); message != "" {
				r.add(number, column, false, message)
				break
			} else {
				indenting = false
			}
		}
	}
}

func badCharacter(c rune, rest string, indenting bool) string {
	switch {
	case c == utf8.RuneError && !strings.HasPrefix(rest, "\ufffd"):
		return fmt.Sprintf("byte 0x%02X is not UTF-8; save the file with the encoding UTF-8", rest[0])
	case c == '\x1b':
		return "YAML allows no escape character; delete the colour code"
	case c < 0xa0, c == '\u2028', c == '\u2029', c == 0xfffe, c == 0xffff:
		return fmt.Sprintf("the control character %U cannot stand here; delete it", c)
	case c == '\u00a0' && indenting:
		return "a no-break space in the indentation, as pasting from a web page leaves; indent with plain spaces"
	}
	return ""
}
