package dashboard

import (
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/rules"
)

const (
	minBars   = 14
	maxBars   = 92
	sparkBars = 30
	// Runs from before a gap of this many days share the first bar, so that a few
	// ancient ones do not squeeze the rest into the last.
	longGap = 365
)

// An axis divides a period into bars of whole days. The last ends with its last day.
type axis struct {
	first      time.Time
	step, bars int
}

func newAxis(first, last time.Time, most int) axis {
	days := daysBetween(first, last) + 1
	step := (days + most - 1) / most
	bars := (days + step - 1) / step
	return axis{last.AddDate(0, 0, 1-step*bars), step, bars}
}

// daysBetween takes days more than 292 years apart, which a Duration cannot.
func daysBetween(a, b time.Time) int { return int((b.Unix() - a.Unix()) / int64(store.Day.Seconds())) }

func (a axis) bar(day time.Time) int { return min(max(daysBetween(a.first, day)/a.step, 0), a.bars-1) }

// span returns the days that charts cover: the period, or else those that have
// runs, however long ago they were. days is in order.
func (v visit) span(days []store.ClassDay) (first, last time.Time) {
	last = v.now.UTC().Truncate(store.Day)
	if v.Days > 0 {
		return v.since, last
	}
	if len(days) > 0 {
		last = days[len(days)-1].Day
	}
	first = last
	for _, d := range slices.Backward(days) {
		if daysBetween(d.Day, first) > longGap {
			first = first.AddDate(0, 0, -1)
			break
		}
		first = d.Day
	}
	return last.AddDate(0, 0, -max(daysBetween(first, last), minBars-1)), last
}

// A chart is stacked bars, drawn in a box that is 100 high and Bars wide.
type chart struct {
	Bars   []bar
	Top    int // runs at the full height
	Step   int // days in a bar
	Last   time.Time
	Totals []slice // by class

	Runs, Failed, Unexplained int
}

type bar struct {
	From   string  // its first day
	Slices []slice // one for each class
	Runs   int
}

type slice struct {
	Class     rules.Class
	Runs      int
	Y, Height float64
}

// Explained returns how many failures have a class.
func (c chart) Explained() int { return c.Failed - c.Unexplained }

// First returns when the chart begins.
func (c chart) First() string { return c.Bars[0].From }

// Half returns the runs at half the height.
func (c chart) Half() int { return c.Top / 2 }

// newChart stacks the shown classes of days, and totals all of them.
func newChart(first, last time.Time, most int, days []store.ClassDay, shown []rules.Class) chart {
	a := newAxis(first, last, most)
	c := chart{Bars: make([]bar, a.bars), Step: a.step, Last: last}
	for _, class := range shown {
		c.Totals = append(c.Totals, slice{Class: class})
	}
	for i := range c.Bars {
		c.Bars[i] = bar{From: a.first.AddDate(0, 0, i*a.step).Format(time.DateOnly), Slices: slices.Clone(c.Totals)}
	}
	for _, d := range days {
		if d.Day.Before(a.first) {
			c.Bars[0].From = "before " + a.first.AddDate(0, 0, a.step).Format(time.DateOnly)
		}
		c.Runs += d.Runs
		if d.Class != rules.None {
			c.Failed += d.Runs
		}
		if d.Class == rules.Unknown {
			c.Unexplained += d.Runs
		}
		if i := slices.Index(shown, d.Class); i >= 0 {
			b := &c.Bars[a.bar(d.Day)]
			b.Runs, b.Slices[i].Runs, c.Totals[i].Runs = b.Runs+d.Runs, b.Slices[i].Runs+d.Runs, c.Totals[i].Runs+d.Runs
			c.Top = max(c.Top, b.Runs)
		}
	}
	c.Top = roundUp(c.Top)
	for _, b := range c.Bars {
		y := 100.0
		for i := range b.Slices {
			s := &b.Slices[i]
			s.Height = 100 * float64(s.Runs) / float64(c.Top)
			y -= s.Height
			s.Y = y
		}
	}
	return c
}

// roundUp returns a round, even number that is at least n.
func roundUp(n int) int {
	for unit := 1; ; unit *= 10 {
		for _, m := range []int{2, 4, 6, 8, 10, 12, 16} {
			if m*unit >= n {
				return m * unit
			}
		}
	}
}

// ruleChart draws the runs that a rule matched, in the colour of its class.
func ruleChart(first, last time.Time, most int, trend store.RuleTrend, class rules.Class) chart {
	days := make([]store.ClassDay, len(trend.Days))
	for i, d := range trend.Days {
		days[i] = store.ClassDay{Class: class, Day: d.Day, Runs: d.Runs}
	}
	return newChart(first, last, most, days, []rules.Class{class})
}
