// Package logtime reads the time that a line of a log gives for itself.
//
// Many loggers print no year. Their times are in the year 0, and are compared
// with Sub, which takes the year from the other side.
package logtime

import (
	"bytes"
	"regexp"
	"strconv"
	"time"
)

const (
	// maxLead is how far into a line its own time may begin. A later one is part of the message.
	maxLead    = 48
	maxStamp   = len("2006-01-02T15:04:05.999999999 -07:00")
	maxRecord  = 16 << 10
	isoSeconds = "2006-01-02T15:04:05"
)

var (
	stamp = regexp.MustCompile(`(\d{4})[-/](\d\d)[-/](\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,]\d+)?(?: ?([+-]\d\d):?(\d\d)\b)?` +
		`|([A-Z][a-z]{2} [ \d]?\d \d\d:\d\d:\d\d)` + // syslog, the journal and Kubernetes' tests
		`|[IWEF](\d{4} \d\d:\d\d:\d\d)`) // klog
	recordField = regexp.MustCompile(`"(?:ts|time|@?timestamp)": ?(?:(\d{10})\b|")`)
)

// Parse returns a line's time, to the second, or the zero time. One with no zone is in UTC.
func Parse(line []byte) time.Time {
	if bytes.HasPrefix(line, []byte("{")) {
		at := recordField.FindSubmatchIndex(line[:min(len(line), maxRecord)])
		switch {
		case at == nil:
			return time.Time{}
		case at[2] >= 0:
			seconds, _ := strconv.ParseInt(string(line[at[2]:at[3]]), 10, 64) // ten digits
			return time.Unix(seconds, 0).UTC()
		}
		line = line[at[1]:]
	}
	head := string(line[:min(len(line), maxLead+maxStamp)])
	if at := stamp.FindStringIndex(head); at == nil || at[0] > maxLead {
		return time.Time{}
	}
	m := stamp.FindStringSubmatch(head)
	layout, text := isoSeconds, m[1]+"-"+m[2]+"-"+m[3]+"T"+m[4]
	switch {
	case m[5] != "":
		layout, text = layout+"-0700", text+m[5]+m[6]
	case m[7] != "":
		layout, text = time.Stamp, m[7]
	case m[8] != "":
		layout, text = "0102 15:04:05", m[8]
	}
	t, err := time.Parse(layout, text)
	if err != nil {
		return time.Time{}
	}
	return t.UTC()
}

// Near gives a time with no year the one that brings it nearest to another.
func Near(t, other time.Time) time.Time {
	if t.Year() != 0 || other.IsZero() {
		return t
	}
	t = t.AddDate(other.Year(), 0, 0)
	const halfYear = 183 * 24 * time.Hour
	switch gap := t.Sub(other); {
	case gap > halfYear:
		return t.AddDate(-1, 0, 0)
	case gap < -halfYear:
		return t.AddDate(1, 0, 0)
	}
	return t
}

// Sub returns how long after b a is.
func Sub(a, b time.Time) time.Duration {
	if a.Year() == 0 {
		return Near(a, b).Sub(b)
	}
	return a.Sub(Near(b, a))
}
