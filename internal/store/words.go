package store

// This file keeps the text index. The words are cut here, so that both databases find the same.

import (
	"database/sql"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/verdict"
)

const (
	schemaWithWords = 5
	// maxIndexedBytes bounds the words of one verdict. PostgreSQL keeps positions only up to 16,383.
	maxIndexedBytes = 24 << 10
	maxWordBytes    = 100
	maxQueryWords   = 32
	// MaxFound is how many of the latest runs a search for text finds.
	MaxFound = 1000
)

// ErrNoIndex says that a database of an earlier release cannot be searched for text until it is upgraded.
var ErrNoIndex = errors.New("the database has no text index yet")

// Words returns the runs of letters and digits in a text, in lower case.
func Words(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, word := range words {
		words[i] = clip.Bytes(word, maxWordBytes)
	}
	return words
}

var hump = regexp.MustCompile(`([\p{Ll}\d])(\p{Lu})`)

// Searched returns the texts of a verdict that the index holds, the most telling first.
func Searched(v *verdict.Verdict) (texts []string) {
	if v.Cause != nil {
		texts = append(texts, v.Cause.Text)
	}
	for _, f := range v.Causes() {
		texts = append(texts, f.Title)
	}
	for _, f := range v.Failures {
		texts = append(texts, f.Name, f.Suite)
	}
	for _, f := range v.Findings {
		for _, line := range f.Evidence {
			texts = append(texts, line.Text)
		}
	}
	for _, f := range v.Failures {
		texts = append(texts, f.Message)
	}
	return texts
}

// WordsOf returns the ways in which a text is indexed: as it is and, if it has any such word, with TestOpen as two.
func WordsOf(text string) []string {
	return slices.Compact([]string{strings.Join(Words(text), " "), strings.Join(Words(hump.ReplaceAllString(text, "$1 $2")), " ")})
}

func (s *Store) indexWords(tx session, seq int64, v *verdict.Verdict) error {
	var all strings.Builder
	seen := map[string]bool{"": true}
	for _, text := range Searched(v) {
		for _, words := range WordsOf(text) {
			if !seen[words] && all.Len()+len(words) < maxIndexedBytes {
				seen[words] = true
				all.WriteString(words + " 0z ") // which no phrase spans
			}
		}
	}
	return tx.exec(s.words.insert, seq, longText(s.words.document(strings.Fields(all.String()))))
}

// indexEarlier indexes the words and the failed tests of the verdicts that were stored before there was an index.
func (s *Store) indexEarlier(tx session) error {
	for last := int64(0); ; {
		batch := map[int64]*verdict.Verdict{}
		err := tx.each(`SELECT run, body FROM verdicts WHERE run > $1 ORDER BY run LIMIT 500`, []any{last}, func(rows *sql.Rows) error {
			var body []byte
			err := rows.Scan(&last, &body)
			if v := new(verdict.Verdict); json.Unmarshal(body, v) == nil { // a damaged one must not stop the upgrade
				batch[last] = v
			} else {
				batch[last] = new(verdict.Verdict)
			}
			return err
		})
		if err != nil || len(batch) == 0 {
			return err
		}
		for seq, v := range batch {
			if err := s.indexWords(tx, seq, v); err != nil {
				return err
			}
			if err := insertTests(tx, storedRun{Run: Run{Verdict: v}, seq: seq}, packedTests{}, s.now()); err != nil {
				return err
			}
		}
	}
}
