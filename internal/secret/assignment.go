package secret

import "strings"

const (
	minValueBytes       = 4 // a shorter value is a status or a count
	minRandomValueBytes = 8 // a value in prose must be this long to look generated
)

// assignment matches a name that promises a secret, its separator, and the
// opening of a quoted value.
var assignment = newShape(
	`(?i)(`+secretName+`)(?:\\?["'])?([ \t]*(?:=>|[:=])[ \t]*)(\\?["'])?`,
	"pass", "pwd", "secret", "token", "credential", "key")

// placeholder matches what stands where a secret would, and tells the reader
// something: that it was unset, or already hidden.
var placeholder = lazy(`^(?:\*+|\[masked\]|\$\{.*|\$\(.*|\$[A-Z_][A-Z0-9_]*|<.*>|\{\{.*|` +
	`(?i:\[?(?:redacted|secure|hidden)\]?|true|false|null|none|undefined|read|write|include|inherit))$`)

func isPlaceholder(value string) bool { return placeholder().MatchString(value) }

// appendAssignments finds the values in NAME=value, name: value and their
// quoted forms.
func appendAssignments(secrets []span, text string) []span {
	done := 0
	for _, at := range assignment.pattern().FindAllStringSubmatchIndex(text, -1) {
		start := at[1]
		if start < done {
			continue
		}
		name, separator, rest := text[at[2]:at[3]], text[at[4]:at[5]], text[start:]
		if strings.HasSuffix(text[:at[2]], ";") && separator == "=" && at[6] < 0 { // a connection string goes on after it
			rest, _, _ = strings.Cut(rest[:min(len(rest), maxBareValueBytes)], ";")
		}
		var value string
		if quoted := at[6] >= 0; quoted {
			value = quotedValue(rest, text[at[6]:at[7]])
		} else if value = bareValue(rest); !isBareSecret(name, separator, value, rest[len(value):]) {
			continue
		}
		if len(value) >= minValueBytes && !isPlaceholder(value) {
			done = start + len(value)
			secrets = append(secrets, span{start, done})
		}
	}
	return secrets
}

// quotedValue returns the start of rest, up to the closing quote or the end of the line.
func quotedValue(rest, quote string) string {
	for i := 0; i < len(rest); i++ {
		switch {
		case strings.HasPrefix(rest[i:], quote), rest[i] == '\n':
			return rest[:i]
		case rest[i] == '\\':
			i++
		}
	}
	return rest
}

// maxBareValueBytes bounds the search for a value's end, which would otherwise
// take quadratic time on a long line made of names.
const maxBareValueBytes = 16 << 10

func bareValue(rest string) string {
	rest = rest[:min(len(rest), maxBareValueBytes)]
	if end := strings.IndexAny(rest, " \t\r\n\"'"); end >= 0 {
		rest = rest[:end]
	}
	return strings.TrimRight(rest, `,;\`)
}

var filePath = lazy(keptAt)

// isBareSecret tells an unquoted secret from the prose of "cannot get token:
// connection refused" and the code of "token = next()".
func isBareSecret(name, separator, value, after string) bool {
	switch {
	case value == "", value[0] == ':', value[0] == '=', strings.HasPrefix(value, Masked):
		return false
	case filePath().MatchString(value):
		return false
	case separator == "=":
		return true
	case separator == ":" && !strings.HasSuffix(strings.ToLower(name), "password"): // image:tag, module:function
		return false
	case strings.ContainsAny(value, "([{"), strings.Contains(value, "://"), strings.HasSuffix(value, ":"):
		return false
	case len(value) >= minRandomValueBytes && strings.ContainsAny(value, "0123456789"):
		return true
	}
	endsLine := after == "" || after[0] == '\n' || after[0] == '\r'
	return endsLine && (strings.ContainsAny(name, "_-") || strings.Contains(strings.ToLower(name), "pass"))
}
