package junit

import (
	"bufio"
	"bytes"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	spaces = " \t\r\n"
	// maxNameBytes is how much is kept of a name, or of any attribute but a message.
	maxNameBytes = 4 << 10
	// lookahead holds any element name or character reference that we know.
	lookahead = 48
)

// A lexer splits XML into tags and text. encoding/xml will not do here: it holds
// a text of any size in memory, and stops at the control characters, invalid
// UTF-8 and unescaped brackets that runners copy from their tests' output.
type lexer struct {
	r      *bufio.Reader
	line   int
	crOnly bool  // the file ends its lines with a bare \r
	err    error // why there is no more input

	ahead *tag // read by peek, and yet to be given out

	value   text // of the last attribute
	message text // the last tag's message attribute
	// sawAttribute, unless it is nil, is told the name of every attribute.
	sawAttribute func(name []byte)
}

// A tag has the attributes that mean something to us.
type tag struct {
	name       string // without a namespace prefix
	end, empty bool   // </a> or <a/>
	line       int
	attributes []attribute
}

type attribute struct{ name, value string }

// keptAttributes are those that some format reads. Keeping no others bounds a tag's size.
var keptAttributes = strings.Fields(`name classname file filepath line hostname status result lifecycle type value
	tests total failures failed errors error invalid skipped timeout aborted
	id testId testName className outcome fullname label site success executed source-file source-line is-config retried`)

func (t *tag) get(name string) string {
	for _, a := range t.attributes {
		if a.name == name {
			return a.value
		}
	}
	return ""
}

// number returns an attribute that is a count or a line number, or else 0.
func (t *tag) number(name string) int {
	n, _ := strconv.ParseUint(strings.TrimSpace(t.get(name)), 10, 24)
	return int(n)
}

func newLexer(r io.Reader) *lexer { return &lexer{r: bufio.NewReaderSize(r, 32<<10), line: 1} }

// window returns the buffered input: at least lookahead bytes, unless it is the last.
func (l *lexer) window() []byte {
	if l.err == nil && l.r.Buffered() < lookahead {
		_, l.err = l.r.Peek(lookahead)
	}
	b, _ := l.r.Peek(l.r.Buffered())
	return b
}

func (l *lexer) at(prefix string) bool { return bytes.HasPrefix(l.window(), []byte(prefix)) }

func (l *lexer) skip(n int) { _, _ = l.r.Discard(n) }

func (l *lexer) accept(prefix string) bool {
	ok := l.at(prefix)
	if ok {
		l.skip(len(prefix))
	}
	return ok
}

// copyByte moves the next byte to a text, or the next line end as \n.
func (l *lexer) copyByte(to *text) {
	switch {
	case l.accept("\n"), l.accept("\r\n"), l.accept("\r\r\n"), l.crOnly && l.accept("\r"):
		to.write([]byte("\n"), l.line)
		l.line++
	default:
		to.write(l.window()[:1], l.line)
		l.skip(1)
	}
}

// copyUntil moves input to a text, up to stop, which it leaves unread. It
// reports false if the input ended first.
func (l *lexer) copyUntil(stop string, references bool, to *text) bool {
	for {
		b := l.window()
		n := 0
		for n < len(b) && b[n] != stop[0] && b[n] != '&' && b[n] != '\n' && b[n] != '\r' {
			n++
		}
		switch {
		case len(b) == 0:
			return false
		case n > 0:
			to.write(b[:n], l.line)
			l.skip(n)
		case l.at(stop):
			return true
		case b[0] == '&' && references:
			r, size := reference(b[:min(len(b), lookahead)])
			to.write(utf8.AppendRune(make([]byte, 0, utf8.UTFMax), r), l.line)
			l.skip(size)
		default:
			l.copyByte(to)
		}
	}
}

var entities = map[string]rune{"lt": '<', "gt": '>', "amp": '&', "quot": '"', "apos": '\''}

// reference decodes the character reference that starts b. Anything else is a
// plain ampersand: entities that a file declares are never expanded.
func reference(b []byte) (r rune, size int) {
	name, _, ok := bytes.Cut(b[1:], []byte(";"))
	if r, known := entities[string(name)]; ok && known {
		return r, len(name) + 2
	}
	if digits, numeric := bytes.CutPrefix(name, []byte("#")); ok && numeric {
		base := 10
		if hex, ok := bytes.CutPrefix(digits, []byte("x")); ok {
			digits, base = hex, 16
		}
		if n, err := strconv.ParseUint(string(digits), base, 21); err == nil {
			return rune(n), len(name) + 2
		}
	}
	return '&', 1
}

// nextTag skips to the next tag, and reads it.
func (l *lexer) nextTag() (tag, error) {
	if t := l.ahead; t != nil {
		l.ahead = nil
		return *t, nil
	}
	return l.textAndTag(nil, func(string, bool) bool { return true })
}

// peek returns the name of the tag that nextTag, which must be called next, will give.
func (l *lexer) peek() string {
	t, err := l.nextTag()
	if err != nil {
		return ""
	}
	l.ahead = &t
	return t.name
}

// textAndTag moves character data to a text, and reads the tag after it. A tag
// that isTag rejects is taken as character data.
func (l *lexer) textAndTag(to *text, isTag func(name string, end bool) bool) (tag, error) {
	for l.copyUntil("<", true, to) {
		switch {
		case l.accept("<![CDATA["):
			l.copyUntil("]]>", false, to)
			l.accept("]]>")
		case l.accept("<!--"):
			l.copyUntil("-->", false, nil)
			l.accept("-->")
		default:
			if name, end := l.peekTag(); name != "" && isTag(name, end) {
				return l.tag(name, end)
			}
			l.copyByte(to)
		}
	}
	return tag{}, l.err
}

// peekTag returns the name of the tag at the next byte, which is <.
func (l *lexer) peekTag() (name string, end bool) {
	b := l.window()
	b, end = bytes.CutPrefix(b[1:min(len(b), lookahead)], []byte("/"))
	if n := bytes.IndexAny(b, "<>/"+spaces); n >= 0 {
		b = b[:n]
	}
	if len(b) == 0 || b[0] == '?' || b[0] == '!' {
		return "", false
	}
	return string(b[bytes.LastIndexByte(b, ':')+1:]), end
}

func (l *lexer) tag(name string, end bool) (tag, error) {
	t := tag{name: name, end: end, line: l.line}
	l.message.reset()
	var word []byte // the last one before the cursor
	for inWord := false; len(l.window()) > 0; {
		switch c := l.window()[0]; {
		case c == '>' || l.at("/>"):
			t.empty = l.accept("/")
			l.skip(1)
			return t, nil
		case c == '"' || c == '\'':
			l.attribute(&t, word, string(rune(c)))
			word = word[:0]
		case c == '=' || strings.IndexByte(spaces, c) >= 0:
			l.copyByte(nil)
			inWord = false
		default:
			if !inWord || len(word) == lookahead {
				word = word[:0]
			}
			word, inWord = append(word, c), true
			l.skip(1)
		}
	}
	return t, l.err
}

func (l *lexer) attribute(t *tag, name []byte, quote string) {
	to := &l.value
	if string(name) == "message" {
		to = &l.message
	}
	to.reset()
	l.skip(1)
	for l.copyUntil(quote, true, to) {
		l.skip(1)
		if b := l.window(); len(b) == 0 || endsValue(b) {
			break
		}
		to.write([]byte(quote), l.line)
	}
	if l.sawAttribute != nil {
		l.sawAttribute(name)
	}
	for _, kept := range keptAttributes {
		if kept == string(name) && len(to.bytes) > 0 && t.get(kept) == "" {
			t.attributes = append(t.attributes, attribute{kept, string(to.bytes[:min(len(to.bytes), maxNameBytes)])})
			return
		}
	}
}

// endsValue tells the quote that ends an attribute from an unescaped one within
// it, by what follows: the end of the tag, or another attribute.
func endsValue(after []byte) bool {
	after = bytes.TrimLeft(after[:min(len(after), lookahead-1)], spaces)
	n := bytes.IndexAny(after, `=>/"'`+spaces)
	return n < 0 || n == 0 && (after[0] == '>' || after[0] == '/') ||
		n > 0 && bytes.HasPrefix(bytes.TrimLeft(after[n:], spaces), []byte("=")) ||
		len(bytes.TrimLeft(after[n:], spaces)) == 0
}
