package baseline

import "bytes"

// The signature package does this job for one line of a run, with regular
// expressions. This one is for every line of a log, and errs the other way: lines
// that are wrongly told apart cost nothing, while "0 failed" taken for "3 failed"
// would hide a cause.

const (
	// variable stands for one or more parts in a row that differ from run to run.
	variable = 0
	// maxCountDigits is the length of a count, a status or an exit code. Longer numbers are ids and sizes.
	maxCountDigits = 3
)

// appendConstant appends a line's words and signs, without its times, ids,
// versions, sizes and places in files.
func appendConstant(out, line []byte) []byte {
	for i := 0; i < len(line); {
		c := line[i]
		if classes[c]&(letter|digit) == 0 {
			if classes[c]&joiner == 0 || i == 0 && c == '-' { // the latter is a diff's
				out = append(out, c)
			}
			i++
			continue
		}
		end, varies := word(line, i)
		switch {
		case !varies:
			out = append(append(out, line[i:end]...), ' ')
		case len(out) == 0 || out[len(out)-1] != variable:
			out = append(out, variable)
		}
		i = end
	}
	return out
}

// word returns the end of the word or number at a position, and whether it varies.
func word(line []byte, at int) (end int, varies bool) {
	end, seen := run(line, at, letter|digit)
	switch text, before := line[at:end], line[:at]; {
	case classes[line[at]]&digit != 0:
		return number(line, at)
	case bytes.HasSuffix(before, []byte("/tmp/")), len(text) == 3 && isDateName(text):
		return end, true
	case seen&digit == 0:
		return end, false
	case text[0] == 'v' && classes[text[1]]&digit != 0:
		end, _ = number(line, at+1)
		return end, true
	default:
		return end, looksGenerated(text, before)
	}
}

// number takes in what is joined to a number, as in 10:41:07, 1m2.5s and 3/10,
// and a unit after it. Only a count, a share or a percentage is constant.
func number(line []byte, at int) (end int, varies bool) {
	parts, joined, plain := 0, byte(0), true
	for from := at; ; from = end + 1 {
		var seen class
		end, seen = run(line, from, letter|digit)
		parts, plain = parts+1, plain && seen&letter == 0 && end-from <= maxCountDigits
		if end+1 >= len(line) || classes[line[end]]&joiner == 0 || classes[line[end]]&space != 0 || classes[line[end+1]]&digit == 0 {
			break
		}
		joined = line[end]
	}
	rest := line[end:]
	if len(rest) > 0 && rest[0] == ' ' {
		if unitEnd, _ := run(rest, 1, letter|digit); isUnit(rest[1:unitEnd]) {
			return end + unitEnd, true
		}
	}
	switch {
	case !plain, parts > 2:
		return end, true
	case parts == 2:
		return end, joined != '/' && !bytes.HasPrefix(rest, []byte("%"))
	}
	isLineNumber := at > 0 && line[at-1] == ':' && bytes.HasPrefix(rest, []byte(":"))
	isDay := at >= 4 && isDateName(bytes.TrimSpace(line[max(0, at-5):at]))
	return end, isLineNumber || isDay
}

// looksGenerated tells a hash or an id from a name with a number in it, such as
// test2, and from the code of an error, such as TS2345.
func looksGenerated(text, before []byte) bool {
	changes, digits, hex := 0, 0, true
	for i, c := range text {
		if i > 0 && classes[c]&digit != classes[text[i-1]]&digit {
			changes++
		}
		if classes[c]&digit != 0 {
			digits++
		} else if c < 'a' || c > 'f' {
			hex = false
		}
	}
	switch {
	case changes == 1 && text[0] <= 'Z' && digits <= 5:
		return false
	case changes == 2 && len(text) == 5: // the suffix of a pod's name
		return bytes.HasSuffix(before, []byte("-"))
	}
	return hex && len(text) >= 4 || changes >= 3 || digits > maxCountDigits
}

func isUnit(text []byte) bool {
	switch string(text) {
	case "ns", "µs", "ms", "s", "sec", "secs", "second", "seconds", "min", "minute", "minutes",
		"B", "bytes", "kB", "KB", "KiB", "MB", "MiB", "GB", "GiB":
		return true
	}
	return false
}

func isDateName(text []byte) bool {
	switch string(text) {
	case "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun",
		"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec":
		return true
	}
	return false
}

// A class is a set of kinds of byte.
type class uint8

const (
	letter class = 1 << iota // or any byte beyond ASCII
	digit
	joiner // stands between the parts of a time, an id or a path, and says nothing itself
	space
)

var classes = func() (table [256]class) {
	for i := range table {
		switch c := byte(i); {
		case c >= 0x80, 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z':
			table[i] = letter
		case '0' <= c && c <= '9':
			table[i] = digit
		case c <= ' ':
			table[i] = joiner | space
		case bytes.IndexByte([]byte(".,:/-_"), c) >= 0:
			table[i] = joiner
		}
	}
	return table
}()

// run returns the end of the bytes of some classes at a position, and the classes among them.
func run(line []byte, at int, of class) (end int, seen class) {
	for end = at; end < len(line) && classes[line[end]]&of != 0; end++ {
		seen |= classes[line[end]]
	}
	return end, seen
}
