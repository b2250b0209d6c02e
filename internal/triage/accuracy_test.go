package triage_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/citriage/ci-triage/internal/run"
)

// labelledLogs is third-party data, which docs/accuracy.md describes.
const labelledLogs = "../../../shared/data/located"

// The least share of logs in which the marked lines must be found.
const minCause, minExcerpt = 0.60, 0.88

type labelledLog struct {
	Set, Log string
	Lines    [][2]int
}

var projectOfLog = regexp.MustCompile(`^\w+/(.+?)(?:/.*|_\d+\.log\.gz)?$`)

func (l labelledLog) project() string { return projectOfLog.FindStringSubmatch(l.Log)[1] }

func (l labelledLog) marks(line run.Line) bool {
	return slices.ContainsFunc(l.Lines, func(r [2]int) bool { return r[0] <= line.Number && line.Number <= r[1] })
}

// setAside returns the projects whose logs are not looked at in tuning: every
// third of each data set, in the order of their names' hashes.
func setAside(logs []labelledLog) map[string]bool {
	bySet := map[string][]string{}
	for _, l := range logs {
		bySet[l.Set] = append(bySet[l.Set], l.project())
	}
	aside := map[string]bool{}
	for _, projects := range bySet {
		slices.SortFunc(projects, func(a, b string) int {
			x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
			return bytes.Compare(x[:], y[:])
		})
		for i, p := range slices.Compact(projects) {
			aside[p] = i%3 == 0
		}
	}
	return aside
}

func TestAccuracy(t *testing.T) {
	labels, err := os.ReadFile(labelledLogs + "/labels.jsonl")
	if errors.Is(err, fs.ErrNotExist) || testing.Short() {
		t.Skip("needs the labelled logs")
	}
	if err != nil {
		t.Fatal(err)
	}
	var logs []labelledLog
	for line := range bytes.Lines(labels) {
		var l labelledLog
		if err := json.Unmarshal(line, &l); err != nil {
			t.Fatal(err)
		}
		logs = append(logs, l)
	}

	type score struct{ logs, cause, excerpt float64 }
	var tuning, aside score
	judge, isAside := compile(t, nil), setAside(logs)
	for _, l := range logs {
		s := &tuning
		if isAside[l.project()] {
			s = &aside
		}
		s.logs++
		v := analyze(t, judge, &run.Run{Logs: []run.Log{{Name: l.Log}}, Files: run.FS(os.DirFS(labelledLogs))})
		if v.Cause != nil && l.marks(*v.Cause) {
			s.cause++
		}
		if slices.ContainsFunc(v.Excerpt, l.marks) {
			s.excerpt++
		}
	}
	for name, s := range map[string]score{"tuning": tuning, "set aside": aside} {
		t.Logf("%s, %.0f logs: cause %.0f%%, excerpt %.0f%%", name, s.logs, 100*s.cause/s.logs, 100*s.excerpt/s.logs)
		if s.cause < minCause*s.logs || s.excerpt < minExcerpt*s.logs {
			t.Errorf("%s: below the targets", name)
		}
	}
}
