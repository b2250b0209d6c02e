package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A shape is a way in which secrets are written.
type shape struct {
	// hints are lower-case strings, one of which every match contains. They
	// spare clean text the pattern, and most processes its compilation.
	hints []string
	// The first of pattern's groups that takes part in a match is the secret.
	pattern func() *regexp.Regexp
	// harmless, if set, matches what stands in the secret's place and is none.
	harmless func() *regexp.Regexp
}

func newShape(pattern string, hints ...string) shape {
	return shape{hints: hints, pattern: lazy(pattern)}
}

func (s shape) unless(harmless string) shape {
	s.harmless = lazy(harmless)
	return s
}

// find returns the places of the shape's secrets. It does not look at the hints.
func (s shape) find(text string) (secrets []span) {
	for _, at := range s.pattern().FindAllStringSubmatchIndex(text, -1) {
		group := 2 + slices.IndexFunc(at[2:], func(offset int) bool { return offset >= 0 })
		found := span{at[group], at[group+1]}
		if value := text[found.start:found.end]; !isPlaceholder(value) && (s.harmless == nil || !s.harmless().MatchString(value)) {
			secrets = append(secrets, found)
		}
	}
	return secrets
}

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Parts of patterns.
const (
	// gap parts a command's words: as typed, in a printed list, or in a Go test's name.
	gap = `[ _,"']+`
	// quotedOrWord is a value, without any quotes around it.
	quotedOrWord = `(?:\\*"((?:[^"\\\n]|\\[^"\n])+)|'([^'\n]+)|([^\s"']+))`
	// secretName is the name of a variable, key or element that promises a secret.
	secretName = `[\w.-]*(?:passw(?:or)?d|passphrase|[_-]pass|[_-]pwd|secret|token|credentials?|` +
		`(?:api|access|account|private|secret|signing|encryption)[_-]?key|key[_-]?(?:data|base))`
	// keptAt is the path of a file that holds a secret, which a reader needs to see.
	keptAt = `^(?:/[a-z0-9._-]+){2,}/?$`
)

var shapes = []shape{
	// Tokens that name their issuer.
	newShape(`(gh[pousr]_[A-Za-z0-9]{20,}(?:_[\w-]+(?:\.[\w-]+)*)?|ghs_\d+_[\w.-]{20,}|github_pat_\w{20,})`,
		"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
	newShape(`\b(gl(?:pat|rt|dt|ptt|cbt)-[\w.-]{20,})`, "glpat-", "glrt-", "gldt-", "glptt-", "glcbt-"),
	newShape(`\b((?:AKIA|ASIA)[A-Z0-9]{16})\b`, "akia", "asia"),
	newShape(`\b(AIza[\w-]{35,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,})`, "aiza", "ya29.", "gocspx-"),
	newShape(`\b((?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{9,})`, "xox", "xapp-"),
	newShape(`hooks\.slack\.com/(?:services|workflows|triggers)/([\w/]{20,})`, "hooks.slack.com"),
	newShape(`\b(npm_[A-Za-z0-9]{36,}|pypi-Ag[\w-]{30,}|dckr_pat_[\w-]{20,}|hf_[A-Za-z0-9]{30,}|hv[sb]\.[\w-]{24,})`,
		"npm_", "pypi-ag", "dckr_pat_", "hf_", "hvs.", "hvb."),
	newShape(`\b([sr]k_(?:live|test)_[A-Za-z0-9]{16,}|sk-(?:proj|ant|svcacct)-[\w-]{20,}|sk-[A-Za-z0-9]{32,})`,
		"k_live_", "k_test_", "sk-"),
	newShape(`\b(SG\.[\w-]{20,}\.[\w-]{20,})`, "sg."),
	newShape(`\b(sha256~[\w-]{20,})`, "sha256~"),              // OpenShift's OAuth token
	newShape(`(eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?)`, "eyj"), // JSON Web Token

	// Secrets known by where they stand.
	newShape(`://[^\s/:@"']*:([^\s/"']+)@`, "@"),
	// A password with a slash differs from a port and a path only in not being a number.
	newShape(`://(?:[\w.%+~-]{2,})?:((?:\d*[^\s\d/@"'][^\s/@"']*)?/[^\s@"']*)@`, "@"),
	newShape(`\b(?:postgres|mysql|mariadb|redis|amqp|mongodb)[\w+]*://[^\s/:@"']*:([^\s"'?,]+)@`, "@"),
	newShape(`\w:((?:[^\s/"']|/[^\s/"'])[^\s"']*?)@(?:(?:tcp[46]?|unix|cloudsql)\(|/\w)`, "@tcp", "@unix(", "@cloudsql(", "@/"), // Go's MySQL driver
	newShape(`https?://([\w-]{20,})(?::x-oauth-basic|:)?@`, "@"),
	newShape(`(?i)(?:[?&]|&amp;|\\u0026)(?:sig|(?:x-amz-|x-goog-)?signature|x-(?:amz|goog)-credential|jwt|key)=([^\s&"'\\<>]{8,})`,
		"sig=", "signature=", "-credential=", "jwt=", "key="),
	newShape(`(?i)authorization\\?["']?\s*(?:=>|[:=])\s*\[?\\?["']?(?:bearer|basic|token|negotiate|apikey)[ \t]+([\w~+/.=-]{4,})`, "authorization"),
	newShape(`(?i)authorization["']?[:=] ?["']?([\w~+/.=-]{20,})`, "authorization"),
	newShape(`(?i)\bbearer ([\w~+/.=-]{20,})`, "bearer "),
	newShape(`(?i)\b(?:set-)?cookie: ([\w.-]+=[^\r\n"']+)`, "cookie: "),
	newShape(`(?:"auth\\*": ?\\*"|\b_auth ?= ?"?)([A-Za-z0-9+/=]{8,})`, `"auth`, "_auth"),
	newShape(`\bcurl\b.* (?:-u|--user)[ =]?["']?[^\s:"']+:([^\s"']+)`, "curl"),
	newShape(`\b(?:(?:docker|podman|buildah|skopeo|oc|registry|az) login\b.*?|sshpass) -p[ =]?["']?([^\s"']+)`, " -p"),
	newShape(`(?:^|\s)--(?:[a-z]+-)*(?:password|token|api-key|client-secret) +["']?([^\s"'$-][^\s"']{7,})`,
		"-password ", "-token ", "-api-key ", "-client-secret "),
	newShape(`--(?:[a-z]+-)?creds[= _,"']+[^\s:"']+:([^\s"']+)`, "-creds"),
	newShape(`(?:\b|_)(?:mysql|mariadb)[a-z-]*(?:\.exe)?`+gap+`(?:[^|;&\n]*?`+gap+`)??-p`+quotedOrWord, "mysql", "mariadb").
		unless(`^(?:\d+:\d+|arallel(?:=\d+)?|\$\w+)$`), // docker's and go test's flags
	newShape(`(?:machine[ \t_]+\S+|default)[\s_]+login[ \t_]+\S+[\s_]+password[ \t_]+`+quotedOrWord, "login"), // netrc
	newShape(`machine[ \t_]+[\w-]+\.\S+[\s_]+password[ \t_]+`+quotedOrWord, "machine"),
	// A connection string. By itself, PWD is the working directory.
	newShape(`(?i); ?(?:pwd|password) ?= ?(?:(\{(?:[^}\n]|\}\})+\})|([^;"'\n]+);|`+quotedOrWord+`)`, "pwd", "password"),
	newShape(`(?i)\bpwd=([^;\s"']+)`, "pwd=").unless("^(?:[/~.$`]|[A-Za-z]:)"),
	newShape(`(?i)<(?:\w+:)?(?:`+secretName+`|pwd)(?: [^<>]*)?>\s*(?:<!\[CDATA\[(.+?)\]\]>|([^<\s][^<\n]*?))\s*</`, "</"),
	// A variable in a pod's spec as YAML, JSON or Go prints it, and a setting in XML.
	newShape(`(?i)(?:name|key)\\*["']?[:=][ _]?\\*["']?`+secretName+`\\*["']?[\s,_]+\\*["']?value\\*["']?[:=][ _]?`+
		`(?:\\*"((?:[^"\\\n]|\\[^"\n])+)|'([^'\n]+)|([^\s"',}\\]+))`, "value").unless(keptAt + `|^ValueFrom:`),
	// A registry's credentials in a Secret: JSON, as base64 or as Go prints bytes.
	newShape(`docker(?:configjson|cfg)\\*["']?[:=][ _]?\\*["']?(e[wy][A-Za-z0-9+/=]{10,}|\[123 [\d ]+\]?)`, "dockerconfigjson", "dockercfg"),
	newShape(`((?:eyJhdXRocyI6|ewoJImF1dGhz|ewogICJhdXRocyI6)[A-Za-z0-9+/=]{8,})`, "eyjhdxrocyi6", "ewojimf1dghz", "ewogicjhdxrocyi6"),

	// A private key on one line or several, and one encoded again for a kubeconfig.
	newShape(`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\[rn])*((?s:[A-Za-z0-9+/].*?))(?:\s*-----END|\z)`, "private key"),
	newShape(`(LS0tLS1CRUdJTi[A-Za-z0-9+/=]{20,})`, "ls0tls1crudjti"),
}

// appendShapes appends the places in text that have a secret's shape.
func appendShapes(secrets []span, text string) []span {
	lower := strings.ToLower(text)
	for _, s := range shapes {
		if containsAny(lower, s.hints) {
			secrets = append(secrets, s.find(text)...)
		}
	}
	if containsAny(lower, assignment.hints) {
		secrets = appendAssignments(secrets, text)
	}
	return appendKeyLines(secrets, text)
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// Lengths of a line in the body of a PEM, an OpenSSH and a MIME-encoded key.
var keyLineLengths = []int{64, 70, 76}

// minOfEachCase is three standard deviations below the number of capitals, and
// of small letters, in a line of random base64. Digests and names fall short.
const minOfEachCase = 14

// appendKeyLines finds lines from the body of a private key. Lines are quoted
// one at a time, so the BEGIN line is not there to go by.
func appendKeyLines(secrets []span, text string) []span {
	offset := 0
	for line := range strings.Lines(text) {
		if word := lastWord(line); isKeyLine(line[word.start:word.end]) {
			secrets = append(secrets, span{offset + word.start, offset + word.end})
		}
		offset += len(line)
	}
	return secrets
}

func lastWord(line string) span {
	trimmed := strings.TrimRight(line, " \t\r\n")
	return span{strings.LastIndexAny(trimmed, " \t") + 1, len(trimmed)}
}

func isKeyLine(word string) bool {
	if !slices.Contains(keyLineLengths, len(word)) {
		return false
	}
	var upper, lower int
	for _, c := range []byte(word) {
		switch {
		case 'A' <= c && c <= 'Z':
			upper++
		case 'a' <= c && c <= 'z':
			lower++
		case '0' <= c && c <= '9', c == '+', c == '/', c == '=':
		default:
			return false
		}
	}
	// A key's first line is mostly a fixed header, and so not random.
	return strings.HasPrefix(word, "MII") || strings.HasPrefix(word, "b3BlbnNzaC1rZXk") ||
		min(upper, lower) >= minOfEachCase && !strings.HasPrefix(word, "Test")
}
