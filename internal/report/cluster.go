package report

// This file shows a cluster's state and a rollback's timeline.

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/verdict"
)

// maxObjects is how many objects a comment shows with their messages.
const maxObjects = 10

// splitBehind sets apart the operators that an update has merely not reached, and that say nothing.
func splitBehind(c *verdict.Cluster) (faulty []verdict.ObjectState, behind []string) {
	for _, o := range c.Objects {
		if o.OnlyBehind() && o.Message == "" {
			behind = append(behind, o.Name+" ("+o.Version+")")
		} else {
			faulty = append(faulty, o)
		}
	}
	return faulty, behind
}

// Clock shows a time of a run, whose year goes without saying.
func Clock(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format("Jan 2 15:04:05")
}

// clusterNote names the first objects in trouble, for a table's cell.
func clusterNote(c *verdict.Cluster) []string {
	if c == nil {
		return nil
	}
	const most = 2
	var named []string
	for _, o := range c.Objects[:min(most, len(c.Objects))] {
		named = append(named, plain(clip.Ellipsis(o.String()+" is "+o.Trouble(), maxName)))
	}
	return []string{"in the cluster, " + strings.Join(named, ", then ") + andMore(len(c.Objects)+c.More-len(named))}
}

func writeCluster(b *strings.Builder, c *verdict.Cluster) {
	if c == nil {
		return
	}
	faulty, behind := splitBehind(c)
	shown := faulty[:min(maxObjects, len(faulty))]
	if len(shown) > 0 {
		b.WriteString("| In the cluster | State | Since (UTC) | Message |\n|---|---|---|---|\n")
		for _, o := range shown {
			fmt.Fprintf(b, "| %s | %s | %s | %s |\n", link(plain(clip.Ellipsis(o.String(), maxName)), o.Log.URL), plain(clip.Ellipsis(o.Trouble(), maxName)),
				Clock(o.Since), cellCode(clip.Ellipsis(o.Message, maxSentence)))
		}
		b.WriteString("\n")
	}
	if len(behind) > 0 {
		fmt.Fprintf(b, "Operators still at another version: %s.\n\n", plain(clip.Ellipsis(strings.Join(behind, ", "), maxQuoted)))
	}
	if left := len(faulty) - len(shown) + c.More; left > 0 {
		fmt.Fprintf(b, "%s in trouble %s not shown.\n\n", english.Plural(left, "more object", ""), english.PluralWord(left, "is", "are"))
	}
}

func writeTimeline(b *strings.Builder, r *verdict.Rollback) {
	if r == nil || len(r.Timeline) == 0 {
		return
	}
	b.WriteString("Timeline, in UTC:\n\n")
	for _, m := range r.Timeline {
		text := string(m.Event)
		if m.Line != nil {
			if text = link(text, m.Line.URL); m.Event == verdict.FirstTrouble {
				text += ": " + codeSpan(clip.Ellipsis(m.Line.Text, maxSentence))
			}
		}
		fmt.Fprintf(b, "1. %s\n", strings.TrimSpace(Clock(m.At)+" "+text))
	}
	b.WriteString("\n")
}

func (s *screen) cluster(c *verdict.Cluster) {
	if c == nil {
		return
	}
	s.heading("The cluster, earliest trouble first")
	faulty, behind := splitBehind(c)
	for _, o := range faulty {
		since := ""
		if !o.Since.IsZero() {
			since = ", since " + Clock(o.Since)
		}
		if s.line(inkNone, "  %s: %s%s", o, o.Trouble(), since); o.Message != "" {
			s.line(inkNone, "      | %s", clip.Ellipsis(o.Message, terminalContextBytes))
		}
	}
	if len(behind) > 0 {
		s.line(inkNone, "  operators still at another version: %s", strings.Join(behind, ", "))
	}
	if c.More > 0 {
		s.line(inkFaint, " %s", andMore(c.More))
	}
}

func (s *screen) timeline(r *verdict.Rollback) {
	if r == nil || len(r.Timeline) == 0 {
		return
	}
	s.heading("Timeline (UTC)")
	timed := slices.ContainsFunc(r.Timeline, func(m verdict.Moment) bool { return !m.At.IsZero() })
	for _, m := range r.Timeline {
		clock := ""
		if timed {
			clock = fmt.Sprintf("%-15s  ", Clock(m.At))
		}
		if s.line(inkNone, "  %s%s", clock, m.Event); m.Line != nil && m.Event == verdict.FirstTrouble {
			s.line(inkNone, "      | %s", clip.Ellipsis(m.Line.Text, terminalContextBytes))
		}
	}
}
