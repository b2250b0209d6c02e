package secret

// maxValueKey is how much of a value identifies it. A long line is clipped before it is masked.
const maxValueKey = 100

// A pair is a secret that is named on one line and given on the next.
type pair struct{ first, second shape }

// pairs' hints are matched as written: to lower the case of every line of a
// failure's output would cost more than all the rest.
var pairs = []pair{
	{ // a variable in a pod's spec
		newShape(`(?i)\bname"?\s*[:=]\s*["']?(`+secretName+`)["']?,?\s*$`, "name", "Name"),
		newShape(`(?i)\bvalue"?\s*[:=]\s*["']?([^\s"'].*?)["']?,?\s*$`, "value", "Value").unless(keptAt + `|^.{1,3}$`),
	},
	{ // netrc
		newShape(`\b(?:login|machine)[ \t]+(\S+)\s*$`, "login", "machine"),
		newShape(`\bpassword[ \t]+(\S+)\s*$`, "password"),
	},
}

var (
	keyBegin = newShape(`-----(BEGIN) [A-Z ]*PRIVATE KEY[A-Z ]*-----\s*$`, "PRIVATE KEY")
	keyEnd   = newShape(`-----(END) [A-Z ]*PRIVATE KEY`, "PRIVATE KEY")
)

func (s shape) inLine(line string) (found span, ok bool) {
	if containsAny(line, s.hints) {
		if all := s.find(line); len(all) > 0 {
			return all[0], true
		}
	}
	return span{}, false
}

func (s shape) isIn(line string) bool {
	_, ok := s.inLine(line)
	return ok
}

// Multiline finds the secrets that only a neighbouring line gives away, such as
// the short last line of a private key. Once it has read the lines in order, it
// can mask them one at a time. The zero value is ready, and nil masks nothing.
type Multiline struct {
	values  map[string]bool // of pairs
	keyEnds map[string]bool
}

// Read takes n consecutive lines.
func (m *Multiline) Read(n int, line func(i int) string) {
	if m.values == nil {
		m.values, m.keyEnds = map[string]bool{}, map[string]bool{}
	}
	for i := 1; i < n; i++ {
		text := line(i)
		for _, p := range pairs {
			if !containsAny(text, p.second.hints) || !p.first.isIn(line(i-1)) {
				continue
			}
			if at, ok := p.second.inLine(text); ok {
				m.values[valueKey(text, at)] = true
			}
		}
		if keyEnd.isIn(text) {
			m.readKey(i, line)
		}
	}
}

// maxShortKeyLines is how many lines may follow a key's last full one: the rest, and PGP's checksum.
const maxShortKeyLines = 2

// readKey notes the short lines before end, if a key's full line or its beginning comes before them.
func (m *Multiline) readKey(end int, line func(i int) string) {
	var short []string
	for i := end - 1; i >= 0 && len(short) <= maxShortKeyLines; i-- {
		at := lastWord(line(i))
		word := line(i)[at.start:at.end]
		if isKeyLine(word) || keyBegin.isIn(line(i)) {
			for _, word := range short {
				m.keyEnds[word] = word != ""
			}
			return
		}
		short = append(short, word)
	}
}

func valueKey(line string, at span) string { return line[at.start:min(at.end, at.start+maxValueKey)] }

// Mask hides the secret in a line that has been read. The line may have lost its prefix or its end.
func (m *Multiline) Mask(line string) string {
	if m == nil || len(m.values)+len(m.keyEnds) == 0 {
		return line
	}
	var secrets []span
	for _, p := range pairs {
		if at, ok := p.second.inLine(line); ok && m.values[valueKey(line, at)] {
			secrets = append(secrets, at)
		}
	}
	if at := lastWord(line); m.keyEnds[line[at.start:at.end]] {
		secrets = append(secrets, at)
	}
	return hide(line, secrets)
}
