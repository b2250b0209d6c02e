package server

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestTasksThatReleasesQueuedAreReadWhole(t *testing.T) {
	files, _ := filepath.Glob("../compat/testdata/*/tasks.jsonl")
	if len(files) == 0 {
		t.Fatal("no release's tasks are found")
	}
	for _, file := range files {
		payloads, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for payload := range strings.Lines(string(payloads)) {
			var queued task
			if err := json.Unmarshal([]byte(payload), &queued); err != nil {
				t.Fatal(err)
			}
			read, err := json.Marshal(queued)
			if err != nil || !within(gjson.Parse(payload), gjson.ParseBytes(read)) {
				t.Errorf("%s: the task\n%sis read as\n%s (%v)", file, payload, read, err)
			}
		}
	}
}

// within reports whether whole has every field of part, with the same value.
func within(part, whole gjson.Result) bool {
	for key, value := range part.Map() {
		if !within(value, whole.Get(key)) {
			return false
		}
	}
	return part.IsObject() || part.Raw == whole.Raw
}
