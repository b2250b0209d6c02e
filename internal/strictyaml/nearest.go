package strictyaml

import (
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/hbollon/go-edlib"
)

// maxWord keeps the comparison, which is quadratic, to things that may be names.
const maxWord = 100

// Nearest returns the choice of which word is most likely a misspelling, or "".
func Nearest(word string, choices []string) string {
	if len(word) > maxWord {
		return ""
	}
	word = fold(word)
	best, least := "", len(word)/3+1
	for _, choice := range choices {
		folded := fold(choice)
		if max(len(folded)-len(word), len(word)-len(folded)) >= least {
			continue
		}
		if d := edlib.OSADamerauLevenshteinDistance(word, folded); d < least {
			best, least = choice, d
		}
	}
	return best
}

// Suggest returns the end of a message about a word that is not among choices.
func Suggest(word string, choices []string) string {
	if near := Nearest(word, choices); near != "" {
		return "did you mean " + Quote(near) + "?"
	}
	return "use " + english.WordSeries(choices, "or")
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func fold(s string) string { return separators.Replace(strings.ToLower(s)) }
