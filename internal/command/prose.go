package command

import (
	"regexp"
	"strings"
)

var (
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	// fence opens a code block, also as the first thing in a list item.
	fence = regexp.MustCompile("^\\s*(?:[-*+] +|\\d+[.)] +)?(?:(`{3,})[^`]*|(~{3,}).*)$")
	// verbatim opens HTML whose content is quoted or hidden.
	verbatim = regexp.MustCompile(`(?i)<!--|<(pre|code|blockquote)[\s>]`)
	codeSpan = regexp.MustCompile("`+[^`]+`+")
)

// proseLines returns the lines that begin outside code fences and verbatim HTML.
func proseLines(body string) []string {
	var prose []string
	var openFence, awaitedTag string
	for line := range strings.SplitSeq(lineEnds.Replace(strings.TrimPrefix(body, "\ufeff")), "\n") {
		if openFence != "" {
			if closesFence(line, openFence) {
				openFence = ""
			}
			continue
		}
		if awaitedTag == "" {
			if m := fence.FindStringSubmatch(line); m != nil {
				openFence = m[1] + m[2]
				continue
			}
			prose = append(prose, line)
			line = codeSpan.ReplaceAllString(line, "")
		}
		awaitedTag = unclosedTag(strings.ToLower(line), awaitedTag)
	}
	return prose
}

func closesFence(line, open string) bool {
	const deepestIndent = 3
	mark := strings.TrimLeft(line, " ")
	return len(line)-len(mark) <= deepestIndent && strings.HasPrefix(mark, open) &&
		strings.TrimSpace(strings.TrimLeft(mark, open[:1])) == ""
}

// unclosedTag returns the closing tag that is still awaited at the end of line.
func unclosedTag(line, awaited string) string {
	for {
		if awaited != "" {
			var closed bool
			if _, line, closed = strings.Cut(line, awaited); !closed {
				return awaited
			}
		}
		m := verbatim.FindStringSubmatchIndex(line)
		if m == nil {
			return ""
		}
		if awaited = "-->"; m[2] >= 0 {
			awaited = "</" + line[m[2]:m[3]] + ">"
		}
		line = line[m[1]:]
	}
}
