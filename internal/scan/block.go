package scan

import "time"

// A Line is a clean line of a log.
//
// Index is the coordinate to compute with: clean lines are indexed from 1
// without gaps. Number is the one to show. The two differ where a line of the
// file holds several lines or none: in JSON, or between carriage returns.
type Line struct {
	Index  int
	Number int // from 1, counting \n in the unpacked file
	Text   string
	// Hidden is text of the line that is matched but does not show: progress
	// that a carriage return overwrote, or the JSON record around a message.
	Hidden []string
}

// A Hit says that a pattern matches a line, or its body as SplitPrefix gives it.
// A line has at most one hit for each pattern.
type Hit struct {
	Pattern       int
	Index, Number int // as in Line
	// Text is what matched, and is valid only until visit returns. It is the
	// line's text or, if that does not match, one of its hidden texts, with any prefix.
	Text []byte
	// BehindPrefix says that the pattern matches only the body of Text.
	BehindPrefix bool
	// Time is the line's, or that of one shortly before it, as from logtime. It is zero
	// if there is none, or the pattern was not given to WithTimes.
	Time time.Time
}

// Line returns a copy of the hit's line, which may be kept.
func (h Hit) Line() Line { return Line{Index: h.Index, Number: h.Number, Text: string(h.Text)} }

// A Block is a run of consecutive lines. It is valid only until visit returns.
type Block struct {
	First, Last int   // the indexes of its first and last lines
	Hits        []Hit // ordered by line, then by pattern

	page   *sharedPage
	before position // of the page
}

// A position counts the clean lines and the line ends before some place.
type position struct{ index, number int }
