// Package hmacfile reads Prow's HMAC file and checks webhook signatures with it.
package hmacfile

import (
	"bytes"
	"slices"
	"strings"

	"github.com/google/go-github/v50/github"
	"go.yaml.in/yaml/v4"
)

const everyRepo = "*"

// A File maps "org/repo", "org" or "*" to its tokens.
type File map[string][]entry

type entry struct {
	Value string `yaml:"value"`
}

// Parse reads either form of the file. As in Prow, what is not a map of tokens
// is one token for every repository.
func Parse(text []byte) File {
	text = bytes.TrimSpace(text)
	var file File
	if !bytes.Contains(text, []byte(":")) || yaml.Unmarshal(text, &file) != nil {
		return File{everyRepo: {{Value: string(text)}}}
	}
	return file
}

// For returns the tokens under the most specific key that covers a repository
// or organisation. There is no falling back from one key to another.
func (f File) For(repo string) []string {
	org, _, _ := strings.Cut(repo, "/")
	for _, key := range []string{repo, org, everyRepo} {
		if entries, ok := f[key]; ok {
			return tokens(entries)
		}
	}
	return nil
}

// All returns every token in the file.
func (f File) All() []string {
	var all []string
	for _, entries := range f {
		all = append(all, tokens(entries)...)
	}
	return all
}

// tokens leaves out empty values, with which anyone could sign.
func tokens(entries []entry) []string {
	var values []string
	for _, e := range entries {
		if e.Value != "" {
			values = append(values, e.Value)
		}
	}
	return values
}

// Signs reports whether one of the tokens made a signature, given as in GitHub's headers.
func Signs(tokens []string, body []byte, signature string) bool {
	return slices.ContainsFunc(tokens, func(token string) bool {
		return github.ValidateSignature(signature, body, []byte(token)) == nil
	})
}
