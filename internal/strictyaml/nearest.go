package strictyaml

import "strings"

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
		if d := distance(word, folded); d < least {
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
	return "use " + List(choices, "or")
}

// List joins words as in "a, b or c".
func List(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func fold(s string) string { return separators.Replace(strings.ToLower(s)) }

// distance counts the insertions, deletions, changes and swaps that turn a into b.
func distance(a, b string) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range old {
		old[j] = j
	}
	for i := range len(a) {
		row[0] = i + 1
		for j := range len(b) {
			change := old[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, old, row = old, row, older
	}
	return old[len(b)]
}
