package signature

import (
	"regexp"
	"strings"
	"sync"

	"github.com/citriage/ci-triage/internal/pattern"
	"github.com/citriage/ci-triage/internal/scan"
)

// A variable is one kind of text that differs from run to run.
type variable struct {
	find    func() *regexp.Regexp // its group, if it has one, is the variable text
	mayFind scan.Screen
	pattern string // matches the text, and others of its kind
	// keep may veto a find, given the constant text before it.
	keep func(before, text string) bool
}

const (
	clock  = `\d\d?:\d\d:\d\d(?:[.,]\d+)?`
	zone   = `(?:Z| ?[+-]\d\d:?\d\d)?(?: (?:UTC|GMT))?`
	month  = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)`
	day    = `(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )?`
	label  = `[a-z0-9][a-z0-9-]*`
	host   = `[\w.-]+`
	id     = `\w+`
	digits = `\d+`
	// Kubernetes draws generated names from these, so that they spell no words.
	random = `[bcdfghjklmnpqrstvwxz0-9]`
)

// minBeforeCut tells the … at which a long line was cut from one that a tool printed.
const minBeforeCut = 100

// variables are tried in order, each on what the earlier ones left constant.
var variables = sync.OnceValue(func() []variable {
	v := func(find, pattern string, keep func(before, text string) bool) variable {
		return variable{sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(find) }), scan.NewScreen(find), pattern, keep}
	}
	// Every line has long words, and few have one that could look random.
	randomWord := v(`[0-9A-Za-z]{6,}`, id, func(_, text string) bool { return !looksRandom(text) })
	randomWord.mayFind = scan.NewScreen(`\d[A-Za-z]|[A-Za-z]\d|[0-9A-Fa-f]{7}`)
	return []variable{
		v(`\S{0,30}…\S{0,30}`, `.+`, func(before, _ string) bool { return len(before) < minBeforeCut }),
		v(`\*\*\*+|(?i:\[(?:redacted|masked)\])`, `.+`, nil),

		v(`^[IWEF]\d{4} `+clock+` +\d+ [\w.-]+:\d+\]`, `.+`, nil), // klog's header
		v(`[IWEF](\d{4}) \d\d:\d\d:`, digits, nil),                // its date, inside another line
		v(`\b\d{4}[-/]\d\d[-/]\d\d(?:[T _]`+clock+zone+`)?`, `\d.+`, nil),
		v(`\b`+day+`(?:`+month+` +\d\d?,?|\d\d? `+month+`)(?: \d{4})? `+clock+zone+`(?: \d{4}\b)?`, `.+`, nil),
		v(`\b`+clock+`\b`, `\d[\d:.,]+`, nil),

		v(`(?i)\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b`, `[\w-]+`, nil),
		v(`(?:/tmp|/var/folders/\w+/\w+/T|\\Temp)[/\\]([\w.-]+)`, host, nil),
		v(`https?://[^\s?"']+\?([^\s"')]+)`, `\S+`, nil),
		v(`(?i)\[[0-9a-f]*:[0-9a-f]*:[0-9a-f:]+\]|\b(?:[0-9a-f]{1,4}:){5,7}[0-9a-f]{1,4}\b|\b\d{1,3}(?:\.\d{1,3}){3}\b`, `\S+`, nil),
		v(`://(?:[^\s/@]+@)?([\w.-]*\w)`, host, nil),
		v(`\b(?:lookup|resolve host:?|[Hh]ost:|[Nn]ode) ['"]?(`+label+`(?:\.`+label+`)+)`, host, nil),
		v(`(?:^|[^\w./-])((?:`+label+`\.)+(?:com|net|org|io|dev|cloud|internal|local|localdomain|lan|corp|svc|example|invalid))(?:$|[^\w.-]|\.\s|\.$)`, host, nil),
		v(`\bip(?:-\d{1,3}){4}\b`, host, nil),

		v(`\b0x[0-9a-fA-F]+\b`, id, nil),
		v(`\b[a-z][a-z0-9]*-((?:`+random+`{8,10}-)?`+random+`{5}|`+random+`{8,10})\b`, `[\w-]+`, func(_, text string) bool { return text == "https" }),
		randomWord,

		v(`\b(?:\d+(?:\.\d+)?(?:h|ms|m|s|µs|us|ns))+\b`, `\d\S*`, nil),
		v(`-([0-9a-z]{5})\b`, id, func(_, text string) bool { return !strings.ContainsAny(text[:3], "0123456789") }),
		v(`(?:\b|_)v?(\d+(?:\.\d+)+)`, `[\d.]+`, nil),
		v(`\b[a-z]{4,}(\d+)\b`, digits, func(before, _ string) bool { return numberedName.Match(tail(before)) }),
		v(`(?:\b|_)(\d+)`, digits, func(before, text string) bool { return len(text) <= 3 && codeBefore.Match(tail(before)) }),
	}
})

var (
	// codeBefore precedes a number that says what went wrong: a 404 is not a 503.
	codeBefore = pattern.NewScreenedList(`(?i)\b(?:status|code|statuscode|http|error|errno|signal|exit|exited with|returned|response|responded with)\W{1,3}$`)
	// numberedName precedes digits that belong to a name, as in base64.
	numberedName = pattern.NewScreenedList(`(?:base|uint|float|http|oauth|python|sqlite|urllib|aarch|boto|proto)$`)
	// errorCode is a compiler's or linter's name for an error, as in TS2345.
	errorCode = regexp.MustCompile(`^[A-Z]{1,4}\d{3,5}$`)
)

// tail returns enough of the end of a text for the word before a number.
func tail(text string) string { return text[max(0, len(text)-24):] }

// looksRandom tells a hash or a generated id from a word with a number in it.
func looksRandom(word string) bool {
	isDigit := func(i int) bool { return word[i] <= '9' }
	changes := 0
	for i := 1; i < len(word); i++ {
		if isDigit(i) != isDigit(i-1) {
			changes++
		}
	}
	random := changes >= 3
	if hex := strings.Trim(word, "0123456789abcdefABCDEF") == ""; hex {
		random = len(word) >= 7 || changes > 0
	}
	return random && !errorCode.MatchString(word) && !strings.HasPrefix(word, "Test")
}

// mark appends text to parts, with what the variable finds in it set apart.
func (v variable) mark(parts []part, text string) []part {
	if text != "" && len(v.mayFind(text)) == 0 {
		return append(parts, part{text: text})
	}
	done := 0
	for _, at := range v.find().FindAllStringSubmatchIndex(text, -1) {
		start, end := at[len(at)-2], at[len(at)-1]
		if v.keep != nil && v.keep(text[:start], text[start:end]) {
			continue
		}
		if start > done {
			parts = append(parts, part{text: text[done:start]})
		}
		parts, done = append(parts, part{text[start:end], v.pattern}), end
	}
	if done < len(text) {
		parts = append(parts, part{text: text[done:]})
	}
	return parts
}
