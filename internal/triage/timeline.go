package triage

import (
	"cmp"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/cluster"
	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/logtime"
	"github.com/citriage/ci-triage/internal/phase"
	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/verdict"
)

// cluster returns the cluster's state, fit to show, or nil if nothing was in trouble.
func (c conclusion) cluster() *verdict.Cluster {
	shown, more := cluster.Earliest(c.troubled)
	if len(shown) == 0 {
		return nil
	}
	for i, s := range shown {
		at := c.quoter.Line(quote.Place{File: s.Log.File, Number: s.Log.Line, Text: s.Message})
		s.Namespace, s.Name, s.Version = c.quoter.Name(s.Namespace), c.quoter.Name(s.Name), c.quoter.Name(s.Version)
		s.Message, s.Log = at.Text, verdict.LogPlace{File: at.File, Line: at.Number, URL: at.URL}
		shown[i] = s
	}
	return &verdict.Cluster{Objects: shown, More: more}
}

// timeline puts a rollback run's steps in order. It is nil unless the run set out or turned back.
func (c conclusion) timeline(lead *failure.Failure, leg verdict.Leg, state *verdict.Cluster) []verdict.Moment {
	s := c.Situation
	if s.SetOut.IsZero() && s.Turn.IsZero() {
		return nil
	}
	var moments []verdict.Moment
	add := func(event verdict.Event, m phase.Mark) {
		if m.IsZero() {
			return
		}
		moment := verdict.Moment{Event: event, At: logtime.Near(m.At, cmp.Or(c.run.Started, c.run.Finished, s.Dated))}
		if m.Line.Text != "" {
			moment.Line = new(c.quoter.Line(m.Line))
		}
		moments = append(moments, moment)
	}
	add(verdict.SetOut, s.SetOut)
	at := len(moments)
	add(verdict.TurnedBack, s.Turn)
	add(verdict.FirstTrouble, firstTrouble(s, state))
	add(verdict.RolledBack, s.Finish)
	if leg != verdict.LegBefore || s.Turn.IsZero() {
		at = len(moments)
	}
	moments = slices.Insert(moments, at, verdict.Moment{Event: verdict.RunFailed, At: c.failedAt(lead)})
	if !slices.ContainsFunc(moments, func(m verdict.Moment) bool { return m.At.IsZero() }) {
		slices.SortStableFunc(moments, func(a, b verdict.Moment) int { return cmp.Compare(logtime.Sub(a.At, b.At), 0) })
	}
	return moments
}

// firstTrouble is the log's first sign of it, unless an object that never recovered broke
// earlier, and after the run set out.
func firstTrouble(s phase.Situation, state *verdict.Cluster) phase.Mark {
	start := cmp.Or(s.SetOut.At, s.Turn.At)
	if state == nil || start.IsZero() {
		return s.Trouble
	}
	for _, o := range state.Objects {
		if o.Since.IsZero() || o.OnlyBehind() || logtime.Sub(o.Since, start) < 0 {
			continue
		}
		if s.Trouble.At.IsZero() || logtime.Sub(o.Since, s.Trouble.At) < 0 {
			return phase.Mark{At: o.Since, Line: quote.Place{File: o.Log.File, Number: o.Log.Line, Text: o.String() + " is " + o.Trouble()}}
		}
	}
	return s.Trouble
}

// failedAt returns the last time in a failure's output, or else the run's end.
func (c conclusion) failedAt(f *failure.Failure) time.Time {
	for _, out := range f.Outputs {
		for _, line := range slices.Backward(out.Lines) {
			if t := logtime.Parse([]byte(line.Text)); !t.IsZero() {
				return logtime.Near(t, cmp.Or(c.run.Started, c.run.Finished, c.Situation.Dated))
			}
		}
	}
	return c.run.Finished.UTC()
}
