package scan

import (
	"bytes"
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// maxPrefixBytes bounds a line's prefixes, which cleaning may repeat many times.
const maxPrefixBytes = 200

// SplitPrefix takes off what other programs put before a line of a tool's output:
// times, and the names of buildx steps, compose services and Tekton, turbo, nx or pnpm
// tasks. One space after a prefix belongs to it, so body keeps its indentation.
//
// Stream tells apart the sources whose lines are interleaved. It has their names,
// outermost first and joined by spaces, and is empty if there were only times.
func SplitPrefix(line string) (stream, body string) {
	if len(line) < 3 || !mayHavePrefix([]byte(line[:3])) {
		return "", line
	}
	text, at := []byte(line), 0
	for {
		size, name := firstPrefix(text[at:])
		if size == 0 || at+size > maxPrefixBytes {
			return stream, line[at:]
		}
		if name > 0 && stream != "" {
			stream += " "
		}
		task := line[at : at+name]
		if strings.IndexByte(task, '#') > 0 { // turbo says how web:test ended as web#test
			task = strings.Replace(task, "#", ":", 1)
		}
		stream, at = stream+task, at+size
	}
}

// prefixSize returns where the body of a line starts.
func prefixSize(line []byte) (at int) {
	for mayHavePrefix(line[at:]) {
		size, _ := firstPrefix(line[at:])
		if size == 0 || at+size > maxPrefixBytes {
			break
		}
		at += size
	}
	return at
}

// prefixForms matches every line that has a prefix, and few others. A DFA that reads the
// start of each line anyway so spares most of them prefixSize.
var prefixForms = sync.OnceValue(func() *syntax.Regexp {
	const name, task = `[\w@./-]*`, `[\w@:-]+:(?: |$)`
	re, _ := syntax.Parse(`^(?:`+ // it is constant
		`\[?(?:\d\d:\d\d:|\d{4}-\d\d-)|\d\.\d{3}|\d\d\.\d\d|\d{3,5}\.\d|#\d+ |`+
		`[A-Z][a-z]{2} [ \d]\d \d\d:|\[[a-z]`+name+` : |`+
		`[a-z@.]`+name+`(?: +\||[:#]`+task+`|/`+name+` `+task+`)|\. `+task+`)`, syntax.Perl)
	return re
})

// mayHavePrefix rules out most lines by their first three bytes.
func mayHavePrefix(line []byte) bool {
	return len(line) >= 3 && prefixStarts[line[0]][0]&prefixStarts[line[1]][1]&prefixStarts[line[2]][2] != 0
}

// prefixStarts says which kinds of prefix can have a byte in each of those places.
var prefixStarts = func() (kinds [256][4]byte) {
	const digits, lower = "0123456789", "abcdefghijklmnopqrstuvwxyz"
	named := lower + strings.ToUpper(lower) + digits + "-_@./:# "
	for kind, starts := range [][3]string{
		{digits, digits + ".", digits + ".:"},
		{"[#", digits, digits + " "},
		{lower + "@.", named, named},
		{"[", lower, named},
		{"ADFJMNOS", "aceopu", "bcglnprtvy"}, // the months
	} {
		for place, bytes := range starts {
			for _, c := range bytes {
				kinds[c][place] |= 1 << kind
			}
		}
	}
	return kinds
}()

func body(line []byte) []byte { return line[prefixSize(line):] }

// firstPrefix measures the outermost prefix, and the stream's name that starts it.
func firstPrefix(line []byte) (size, name int) {
	switch {
	case !mayHavePrefix(line):
		return 0, 0
	case line[0] == '[' && isLower(line[1]):
		return tektonPrefix(line)
	case isDigit(line[0]), line[0] == '[':
		return timePrefix(line), 0
	case 'A' <= line[0] && line[0] <= 'Z':
		return monthPrefix(line), 0
	case line[0] == '#':
		return buildxPrefix(line)
	}
	return namedPrefix(line)
}

// spaced returns the size of a prefix that has n bytes before its space, or 0 if
// something else follows them. The space may have been trimmed off a blank line.
func spaced(line []byte, n int) int {
	switch {
	case n == 0 || n == len(line):
		return n
	case line[n] == ' ':
		return n + 1
	}
	return 0
}

// fastlaneMark is what fastlane puts between its time and a command's output.
const fastlaneMark = "]: ▸"

// timePrefix measures a time of day, with or without a date and brackets, or the
// seconds with which buildx repeats the output of a failed step.
func timePrefix(line []byte) int {
	if line[0] == '[' {
		n := 1 + timeSize(line[1:])
		switch {
		case n == 1 || !hasForm(line[n:], "]"):
			return 0
		case hasForm(line[n:], fastlaneMark):
			return spaced(line, n+len(fastlaneMark))
		case hasForm(line[n:], "]:"):
			return spaced(line, n+2)
		}
		return spaced(line, n+1)
	}
	n := timeSize(line)
	if n == 0 {
		return spaced(line, elapsedSize(line))
	}
	// GitLab adds a number, O or E for stdout or stderr, and + if a line goes on.
	if id := line[n:]; line[n-1] == 'Z' && (hasForm(id, " 00O") || hasForm(id, " 00E")) {
		if hasForm(id[4:], "+") {
			return n + 5
		}
		return max(spaced(line, n+4), n+1)
	}
	return spaced(line, n)
}

// monthPrefix measures a time as ts and syslog print it: "Apr 05 10:41:07", or with " 5".
func monthPrefix(line []byte) int {
	const months, rest = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec ", "0 " + clock
	const day = len("Apr 0")
	if len(line) < day || !hasForm(line[day:], rest) || line[day-1] != ' ' && !isDigit(line[day-1]) || !strings.Contains(months, string(line[:day-1])) {
		return 0
	}
	return spaced(line, day+len(rest))
}

const date, clock = "0000-00-00", "00:00:00"

var dateForm, clockForm = newWordForm(date), newWordForm(clock)

func timeSize(text []byte) (n int) {
	if len(text) < len(clock) || text[2] != ':' && text[4] != '-' {
		return 0
	}
	if len(text) > len(date) && dateForm.starts(text) && isDigit(text[8]) && isDigit(text[9]) && (text[10] == 'T' || text[10] == ' ') {
		n = len(date) + 1
	}
	if len(text)-n < len(clock) || !clockForm.starts(text[n:]) {
		return 0
	}
	n += len(clock)
	if n+1 < len(text) && (text[n] == '.' || text[n] == ',') && isDigit(text[n+1]) {
		n += 1 + digits(text[n+1:])
	}
	if n == len(text) || text[n] == ' ' || text[n] == ']' {
		return n
	}
	for _, zone := range [...]string{"Z", "+00:00", "-00:00", "+0000", "-0000"} {
		if hasForm(text[n:], zone) {
			return n + len(zone)
		}
	}
	return n
}

// elapsedSize measures seconds as buildx prints them: 3.456, 34.56, 345.6, 3456.7.
func elapsedSize(text []byte) int {
	whole := digits(text)
	if whole == 0 || whole > 5 || !hasForm(text[whole:], ".") {
		return 0
	}
	if decimals := digits(text[whole+1:]); decimals == max(1, 4-whole) {
		return whole + 1 + decimals
	}
	return 0
}

// buildxStatuses start what buildx itself says of a step. The frames of many stack
// traces are numbered in the same way, so the number alone is no prefix.
var buildxStatuses = []string{"[", "DONE", "ERROR", "CACHED", "CANCELED", "WARN", "..."}

func buildxPrefix(line []byte) (size, name int) {
	name = 1 + digits(line[1:])
	if name == 1 || !hasForm(line[name:], " ") {
		return 0, 0
	}
	rest := line[name+1:]
	if whole := digits(rest); whole > 0 && hasForm(rest[whole:], ".") {
		if n := spaced(rest, whole+1+digits(rest[whole+1:])); n > 0 {
			return name + 1 + n, name
		}
	}
	if slices.ContainsFunc(buildxStatuses, func(s string) bool { return hasForm(rest, s) }) && !hasForm(rest, "[internal function]") {
		return name + 1, name
	}
	return 0, 0
}

// tektonPrefix measures "[task : step] ". The task is the stream, since its steps run in turn.
func tektonPrefix(line []byte) (size, name int) {
	task, _ := nameSize(line[1:])
	at := 1 + task
	if !hasForm(line[at:], " : ") {
		return 0, 0
	}
	step, _ := nameSize(line[at+3:])
	if at += 3 + step; step == 0 || !hasForm(line[at:], "]") {
		return 0, 0
	}
	return spaced(line, at+1), 1 + task
}

// namedPrefix measures "service-1  | ", "package:task: " or "some/folder task: ".
func namedPrefix(line []byte) (size, name int) {
	n, seen := nameSize(line)
	if n+1 >= len(line) {
		return 0, 0
	}
	switch first, next := line[:n], line[n+1]; {
	case line[n] == ':', line[n] == '#':
		if isLower(next) && (first[0] == '@' && seen&slashByte != 0 || seen&(dotByte|slashByte) == 0 && !isLevel(first)) {
			return taskPrefix(line, n+1, first[0] == '@')
		}
	case line[n] != ' ':
	case next == ' ' || next == '|':
		if seen&slashByte == 0 && isLower(first[0]) {
			return composePrefix(line, n)
		}
	case seen&slashByte != 0 && bytes.IndexByte(first[bytes.LastIndexByte(first, '/'):], '.') < 0, string(first) == ".":
		return taskPrefix(line, n+1, false)
	}
	return 0, 0
}

// composePrefix measures the bar after a container's name. A name that compose did
// not number could be a table's first cell or a command before a pipe, so it
// needs compose's padding, and the line's only bar.
func composePrefix(line []byte, name int) (int, int) {
	bar := name + spaces(line[name:])
	if !hasForm(line[bar:], "|") {
		return 0, 0
	}
	service := bytes.TrimRight(line[:name], "0123456789")
	last := service[len(service)-1]
	numbered := len(service) < name && (last == '-' || last == '_')
	if !numbered && (bar-name < 2 || bytes.IndexByte(service, '.') >= 0 || bytes.IndexByte(line[bar+1:], '|') >= 0) {
		return 0, 0
	}
	return spaced(line, bar+1), name
}

// taskPrefix measures a line up to the end of the task that starts at an offset,
// such as "test:unit: ". Much else has that form, Maven's group and artifact for
// one, so unless anyTask is set a word of it must be usual in a script's name.
func taskPrefix(line []byte, at int, anyTask bool) (size, name int) {
	for known := anyTask; ; {
		n := 0
		for at+n < len(line) && nameBytes[line[at+n]] == wordByte {
			n++
		}
		known = known || isTaskWord(line[at:at+n])
		if at += n; n == 0 || at == len(line) {
			return 0, 0
		}
		switch c := line[at]; {
		case c == ':' && spaced(line, at+1) > 0 && known:
			return spaced(line, at+1), at
		case c != ':' && nameBytes[c] != dashByte:
			return 0, 0
		}
		at++
	}
}

func isTaskWord(word []byte) bool {
	switch string(word) {
	case "test", "tests", "unit", "integration", "e2e", "spec", "coverage", "jest", "vitest", "cypress", "playwright",
		"build", "compile", "bundle", "generate", "codegen", "docs", "storybook", "prebuild", "postbuild", "pretest",
		"lint", "eslint", "format", "fmt", "prettier", "check", "typecheck", "types", "tsc", "validate", "verify",
		"install", "preinstall", "postinstall", "prepare", "clean", "ci", "dev", "start", "serve", "migrate", "deploy":
		return true
	}
	return false
}

// hasTaskDigit reports whether other digits could give text a task word, which is the one
// way in which they could give it a prefix.
func hasTaskDigit(text []byte) bool {
	for i := 2; i < len(text); i++ {
		if isDigit(text[i-1]) && text[i] == 'e' && text[i-2] == 'e' {
			return true
		}
	}
	return false
}

func isLevel(word []byte) bool {
	switch string(word) {
	case "error", "fatal", "panic", "warning", "warn", "note", "info", "debug", "trace":
		return true
	}
	return false
}

// The kinds of byte in the name of a container, a package or a folder.
const (
	wordByte = 1 << iota
	dashByte
	dotByte
	slashByte
)

var nameBytes = func() (kinds [256]byte) {
	for c := range kinds {
		if isDigit(byte(c)) || isLetter(byte(c)) {
			kinds[c] = wordByte
		}
	}
	kinds['-'], kinds['_'], kinds['@'], kinds['.'], kinds['/'] = dashByte, dashByte, dashByte, dotByte, slashByte
	return kinds
}()

// nameSize measures the name that starts text, and says which kinds of byte it has.
func nameSize(text []byte) (n int, seen byte) {
	for ; n < len(text) && nameBytes[text[n]] != 0; n++ {
		seen |= nameBytes[text[n]]
	}
	return n, seen
}

// hasForm reports whether text starts with form, in which 0 stands for any digit.
func hasForm(text []byte, form string) bool {
	if len(text) < len(form) {
		return false
	}
	for i := range len(form) {
		if text[i] != form[i] && (form[i] != '0' || !isDigit(text[i])) {
			return false
		}
	}
	return true
}

// A wordForm is the first eight bytes of a form, for testing all at once.
type wordForm struct{ want, digit uint64 }

func newWordForm(form string) wordForm {
	const ones = 0x0101010101010101
	want := firstWord(form)
	return wordForm{want, ^(want | want>>1 | want>>2 | want>>3) & ones} // of a form's bytes, only 0 has no low bits
}

func (f wordForm) starts(text []byte) bool {
	differ := binary.LittleEndian.Uint64(text) ^ f.want
	return (differ&^(0x0f*f.digit))|((differ+6*f.digit)&(0x10*f.digit)) == 0
}

func digits(text []byte) (n int) {
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return isLower(c | caseBit) }
func isLower(c byte) bool  { return c-'a' < 26 }
