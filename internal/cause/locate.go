package cause

// A Line is a line of a failure's output.
type Line struct {
	Index, Number int // as in scan.Line
	Text          string
	Kinds         Kinds
	InTest        bool // it is the failed test's own
}

// Locate returns the position of the line to read first, or -1 if all are blank.
func Locate(lines []Line) int {
	for _, want := range []Kinds{Crash | Diagnosis, Error} {
		for i, l := range lines {
			if l.Kinds.Has(want) && !l.Kinds.Has(Harmless|Echo|Command) {
				return i
			}
		}
	}
	for i := len(lines) - 1; i >= 0; i-- {
		if !lines[i].Kinds.Has(Blank) {
			return i
		}
	}
	return -1
}

// Excerpt returns the positions of the lines to quote, in order, around a cause.
func Excerpt(lines []Line, cause int) []int {
	var at []int
	for i := max(0, cause-5); i < min(len(lines), cause+15); i++ {
		at = append(at, i)
	}
	return at
}
