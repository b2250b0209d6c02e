// Package secret masks credentials in text that is about to be quoted.
//
// Masking is a second line of defence: it knows common shapes and the bot's own
// credentials, and cannot recognise a secret that looks like any other word.
package secret

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"sync"
)

// Masked stands in for a secret.
const Masked = "[masked]"

const (
	// minOwnBytes keeps a placeholder credential such as "x" from masking
	// every word that contains it.
	minOwnBytes = 6
	// minOwnLineBytes is the shortest line of a multi-line credential, such as
	// a private key, that is masked by itself.
	minOwnLineBytes = 16
)

// A Masker hides secrets. It is safe for concurrent use. A nil Masker knows the
// common shapes only.
type Masker struct {
	own func() []string

	mu    sync.Mutex
	known map[string]bool
	forms []string // replaced, never changed, so that readers need no lock
}

// NewMasker returns a Masker that also hides the credentials that own returns.
// Own may be nil. It is called for every Mask, so that a rotated credential is
// hidden at once; those that it returned earlier stay hidden.
func NewMasker(own func() []string) *Masker {
	return &Masker{own: own, known: map[string]bool{}}
}

// Mask returns text with each secret replaced by Masked. Line breaks are kept.
// Mask text before shortening it, since half a secret has no known shape.
func (m *Masker) Mask(text string) string {
	var secrets []span
	for _, form := range m.ownForms() {
		for from := 0; ; {
			i := strings.Index(text[from:], form)
			if i < 0 {
				break
			}
			secrets = append(secrets, span{from + i, from + i + len(form)})
			from += i + len(form)
		}
	}
	return hide(text, appendShapes(secrets, text))
}

func (m *Masker) ownForms() []string {
	if m == nil || m.own == nil {
		return nil
	}
	credentials := m.own()
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, credential := range credentials {
		if !m.known[credential] {
			m.known[credential] = true
			m.forms = slices.Concat(m.forms, forms(credential))
		}
	}
	return m.forms
}

// forms returns the ways in which a credential may be written in a log.
func forms(credential string) []string {
	credential = strings.TrimSpace(credential)
	if len(credential) < minOwnBytes {
		return nil
	}
	all := []string{credential, url.QueryEscape(credential)}
	for line := range strings.Lines(credential) {
		if line = strings.TrimSpace(line); len(line) >= minOwnLineBytes && !strings.HasPrefix(line, "-----") {
			all = append(all, line)
		}
	}
	// Inside longer encoded text, such as "user:token", the credential starts at
	// any of three offsets, and its first and last characters share bits with
	// their neighbours.
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		for offset, shared := range []int{0, 2, 3} {
			padded := strings.Repeat("\x00", offset) + credential
			encoded := encoding.EncodeToString([]byte(padded))
			all = append(all, encoded[shared:len(padded)*8/6])
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// A span is the half-open range of bytes that holds a secret.
type span struct{ start, end int }

// hide replaces the spans, which may overlap, and keeps the line breaks in them.
func hide(text string, secrets []span) string {
	if len(secrets) == 0 {
		return text
	}
	slices.SortFunc(secrets, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var out strings.Builder
	done := 0
	for i, s := range secrets {
		if i == 0 || s.start > done {
			out.WriteString(text[done:s.start])
			out.WriteString(Masked)
			done = s.start
		}
		if s.end > done {
			out.WriteString(strings.Repeat("\n", strings.Count(text[done:s.end], "\n")))
			done = s.end
		}
	}
	out.WriteString(text[done:])
	return out.String()
}
