package report

import (
	"html"
	"net/url"
	"regexp"
	"strings"
	"unicode"
)

// Every function here turns a stranger's text into Markdown that shows as that
// text. None returns a line break of the stranger's, so none of it can begin a
// line, which is where Prow looks for commands.

// gap is a zero-width space. It breaks up what GitHub or Prow would act on.
const gap = "\u200b"

var (
	// mention leaves an @ inside a word alone, as in module@v1.2.3, unless Prow would see a team's name there.
	mention = regexp.MustCompile(`(^|[^A-Za-z0-9])@+|@[\w-]+/`)
	// reference is what GitHub turns into a link, an emoji or a cross-reference.
	reference   = regexp.MustCompile(`(?i)#\d|gh-\d|://|www\.|@\w|:[a-z_+-]+:`)
	htmlComment = strings.NewReplacer("<!--", "<"+gap+"!--", "-->", "--"+gap+">")
	backticks   = regexp.MustCompile("`+")
)

// inert returns text on one line, with no mention and no HTML comment, which
// could pass for one of our markers or Prow's.
func inert(text string) string {
	return mention.ReplaceAllStringFunc(htmlComment.Replace(Printable(text)), func(m string) string {
		return strings.ReplaceAll(m, "@", "@"+gap)
	})
}

func unlinked(text string) string {
	for text = inert(text); reference.MatchString(text); { // again, since they can overlap
		text = reference.ReplaceAllStringFunc(text, func(m string) string { return m[:1] + gap + m[1:] })
	}
	return text
}

// plain escapes text for a paragraph or a table cell.
func plain(text string) string {
	runes := []rune(unlinked(text))
	inWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var out strings.Builder
	for i, r := range runes {
		switch {
		case r == '<' || r == '>' || r == '&':
			out.WriteString(html.EscapeString(string(r)))
		case r == '\\':
			out.WriteString("&#92;")
		case strings.ContainsRune("`*[]|~$", r), r == '_' && (!inWord(i-1) || !inWord(i+1)):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// inHTML escapes text for an HTML element, where Markdown is not read.
func inHTML(text string) string { return html.EscapeString(unlinked(text)) }

// codeSpan returns text as a code span, for a paragraph.
func codeSpan(text string) string {
	text = strings.TrimSpace(inert(text))
	if text == "" {
		return ""
	}
	ticks := ticksFor(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// cellCode returns text as a code span for a table cell, where a pipe would end the cell.
func cellCode(text string) string {
	return strings.NewReplacer(`\|`, `\`+gap+`\|`, "|", `\|`).Replace(codeSpan(text))
}

// prose is plain, but keeps the code spans that a rule's author wrote.
func prose(text string) string {
	parts := strings.Split(text, "`")
	if len(parts)%2 == 0 || strings.Contains(text, "``") {
		return plain(text)
	}
	for i, part := range parts {
		if i%2 == 1 && strings.TrimSpace(part) != "" {
			parts[i] = cellCode(part)
		} else if i%2 == 1 {
			return plain(text)
		} else {
			parts[i] = plain(part)
		}
	}
	return strings.Join(parts, "")
}

// ticksFor returns a run of backticks that text cannot close.
func ticksFor(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// fenced returns a code block. Each line must be on one line already, and
// begin with text of ours.
func fenced(language string, lines []string) string {
	body := strings.Join(lines, "\n")
	ticks := ticksFor(body, 3)
	return ticks + language + "\n" + body + "\n" + ticks + "\n"
}

// link wraps Markdown in a link, if address is a web address.
func link(markdown, address string) string {
	const longest = 1000
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" || len(address) > longest {
		return markdown
	}
	escaper := strings.NewReplacer("(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "|", "%7C", " ", "%20", "`", "%60", `\`, "%5C", `"`, "%22", "@", "%40")
	return "[" + markdown + "](" + escaper.Replace(Printable(u.String())) + ")"
}
