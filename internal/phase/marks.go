package phase

import (
	"cmp"
	"time"

	"github.com/citriage/ci-triage/internal/logtime"
	"github.com/citriage/ci-triage/internal/quote"
)

// A Mark is a step on a run's way up and back. It may lack its line or its time.
type Mark struct {
	At   time.Time // as from logtime
	Line quote.Place
}

// IsZero reports whether nothing shows the step.
func (m Mark) IsZero() bool { return m.At.IsZero() && m.Line.Text == "" }

// Marks are the steps that a run shows.
type Marks struct {
	SetOut, Turn, Finish Mark
	// Trouble is the first sign of it since the turn-around or, with none, since setting out.
	Trouble Mark
	// Dated is some time of the run whose year is known, or zero.
	Dated time.Time
}

// marksOf takes the steps from the file that shows most of them, and else from the history.
func (s *Signs) marksOf(in Input) Marks {
	var best Marks
	most := 0
	for _, seen := range in.Files {
		m := Marks{SetOut: seen.mark(seen.first(s.started)), Turn: seen.mark(seen.first(s.turned)), Trouble: seen.mark(seen.trouble)}
		if finish, _ := seen.latest(s.finished); !m.Turn.IsZero() && finish.index > m.Turn.Line.Index {
			m.Finish = seen.mark(finish)
		}
		shown := 0
		for i, mark := range []Mark{m.Trouble, m.Finish, m.SetOut, m.Turn} {
			if !mark.IsZero() {
				shown += 1 << i
			}
		}
		if shown > most {
			best, most = m, shown
		}
	}
	switch h := in.History; {
	case h.turnedBack():
		best.SetOut.At, best.Turn.At = cmp.Or(best.SetOut.At, h[1].started()), cmp.Or(best.Turn.At, h[0].started())
	case len(h) > 1:
		best.SetOut.At = cmp.Or(best.SetOut.At, h[0].started())
	}
	if len(in.History) > 0 {
		best.Dated = in.History[0].started()
	}
	return best
}

func (seen *Sightings) mark(l seenLine) Mark {
	return Mark{At: l.at, Line: quote.Place{File: seen.log, Index: l.index, Number: l.number, Text: string(l.text)}}
}

// AfterTurn reports whether a line comes after the turn-around: by its place if its
// log has that line, and else by its time, which may be zero.
func (s Situation) AfterTurn(line quote.Place, at time.Time) (after, known bool) {
	switch turn := s.turns[line.File]; {
	case turn > 0:
		return line.Index > turn, true
	case !s.turned:
		return false, true
	case at.IsZero() || s.Turn.At.IsZero():
		return false, false
	}
	return logtime.Sub(at, s.Turn.At) >= 0, true
}
