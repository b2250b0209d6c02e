package phase

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/logtime"
)

// A History lists the releases that a cluster was asked to run, the newest first.
type History []HistoryEntry

// A HistoryEntry is one release in a History.
type HistoryEntry struct {
	State   string `json:"state"`
	Version string `json:"version"`
	Image   string `json:"image"`
	Started string `json:"startedTime"`
}

// ParseHistory reads a ClusterVersion, or a list of them, in JSON. A gather step
// that could not reach the cluster leaves an empty file or list, which is no error.
func ParseHistory(text []byte) (History, error) {
	type object struct {
		Status struct {
			History History `json:"history"`
		} `json:"status"`
	}
	var file struct {
		object
		Items []object `json:"items"`
	}
	if text = bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\uFEFF"))); len(text) == 0 {
		return nil, nil
	}
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, fmt.Errorf("not a ClusterVersion in JSON: %w", err)
	}
	if len(file.Items) > 0 {
		return file.Items[0].Status.History, nil
	}
	return file.Status.History, nil
}

// release tells entries apart. Two builds may share a version, or have none.
func (e HistoryEntry) release() string { return cmp.Or(e.Image, e.Version) }

func (e HistoryEntry) started() time.Time { return logtime.Parse([]byte(e.Started)) }

// completed reports whether the cluster reached the release that it was last asked for.
func (h History) completed() bool { return len(h) > 0 && h[0].State == "Completed" }

func (h History) upgraded() bool { return len(h) > 1 && h.completed() }

// turnedBack reports whether the cluster was last asked for a release that it
// had run before and left.
func (h History) turnedBack() bool {
	if len(h) < 3 {
		return false
	}
	last := h[0].release()
	return h[1].release() != last && slices.ContainsFunc(h[2:], func(e HistoryEntry) bool { return e.release() == last })
}
