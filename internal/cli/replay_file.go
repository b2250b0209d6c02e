package cli

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/internal/store"
)

// maxReplayLine is far more than one run takes, with whatever else an export has put beside it.
const maxReplayLine = 1 << 20

// A listedRun is a line of the file that replay reads.
type listedRun struct {
	store.Run
	path string // of its log or directory; may be empty
	line int
}

// readRunList reads and checks a whole file, so that a bad line leaves the
// database untouched. It returns the runs oldest first.
func (p Process) readRunList(name string) ([]listedRun, error) {
	content := p.Stdin
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, inputError{err}
		}
		defer func() { _ = file.Close() }() // only read
		content = file
	}
	runs, err := parseRunList(scan.Open(content, nil), filepath.Dir(name))
	switch {
	case err != nil:
		return nil, badInput("%s:%w", name, err)
	case len(runs) == 0:
		return nil, badInput("%s lists no runs; write one JSON object a line, as 'ci-triage replay --help' shows", name)
	}
	slices.SortStableFunc(runs, func(a, b listedRun) int { return a.Started.Compare(b.Started) })
	return runs, nil
}

// parseRunList's errors begin with the number of the line.
func parseRunList(content io.Reader, dir string) (runs []listedRun, err error) {
	lines, number := bufio.NewScanner(content), 1
	lines.Buffer(nil, maxReplayLine)
	seen := map[string]int{}
	for ; lines.Scan(); number++ {
		text := bytes.Trim(lines.Bytes(), " \t\r\uFEFF")
		if len(text) == 0 {
			continue
		}
		r, err := parseListedRun(text, dir)
		if err != nil {
			return nil, fmt.Errorf("%d: %w", number, err)
		}
		if first := seen[r.ID]; first != 0 {
			return nil, fmt.Errorf("%d: the id %q is already on line %d; each attempt at each job needs its own", number, r.ID, first)
		}
		r.line, seen[r.ID] = number, number
		runs = append(runs, r)
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return nil, fmt.Errorf("%d: the line is longer than 1 MiB; write one JSON object a line", number)
	} else if err != nil {
		return nil, fmt.Errorf("%d: %w", number, err)
	}
	return runs, nil
}

// A looseID is a string, or the number that a CI system's API gives.
type looseID string

func (id *looseID) UnmarshalJSON(data []byte) error {
	if data[0] >= '0' && data[0] <= '9' {
		*id = looseID(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(id))
}

func parseListedRun(text []byte, dir string) (listedRun, error) {
	var fields struct {
		ID                                                            looseID
		Repo, Job, Started, Result, Commit, Branch, Path, URL, Author string
		Pull                                                          uint32
		Stranger                                                      bool
	}
	if text[0] != '{' {
		return listedRun{}, errors.New("this is no JSON object; write one a line, as jq -c '.[]' makes of a list")
	}
	if err := json.Unmarshal(text, &fields); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return listedRun{}, fmt.Errorf("%q cannot be a JSON %s", strings.ToLower(wrong.Field), wrong.Value)
		}
		return listedRun{}, fmt.Errorf("%w; write one JSON object a line", err)
	}
	for _, field := range []*string{&fields.Repo, &fields.Job, &fields.Started, &fields.Result, &fields.Commit, &fields.Branch, &fields.Author} {
		*field = strings.Join(strings.Fields(*field), " ") // or a stray space would make one job two
	}
	for _, required := range [][2]string{{"id", string(fields.ID)}, {"repo", fields.Repo}, {"job", fields.Job}, {"started", fields.Started}, {"result", fields.Result}} {
		if strings.TrimSpace(required[1]) == "" {
			return listedRun{}, fmt.Errorf("%q is missing", required[0])
		}
	}
	r := listedRun{Run: store.Run{
		ID: string(fields.ID), Repository: fields.Repo, Job: fields.Job, Result: run.Result(strings.ToLower(fields.Result)),
		Commit: fields.Commit, Branch: fields.Branch, Pull: int(fields.Pull), Author: fields.Author, Trusted: !fields.Stranger, URL: fields.URL,
	}}
	if r.Result != run.Passed && r.Result != run.Failed {
		return listedRun{}, fmt.Errorf("\"result\" is %q; write passed or failed, and leave other runs out", fields.Result)
	}
	var err error
	if r.Started, err = time.Parse(time.RFC3339, strings.Replace(fields.Started, " ", "T", 1)); err != nil || r.Started.Unix() <= 0 {
		return listedRun{}, fmt.Errorf("\"started\" is %q; write a time with its zone, as in 2026-03-02T08:01:00Z", fields.Started)
	}
	if fields.Path == "" {
		return r, nil
	}
	if r.path = filepath.FromSlash(fields.Path); !filepath.IsAbs(r.path) {
		r.path = filepath.Join(dir, r.path)
	}
	if r.path, err = filepath.Abs(r.path); err == nil {
		_, err = os.Stat(r.path)
	}
	if err != nil {
		return listedRun{}, fmt.Errorf("%w; \"path\" is relative to this file, and is left out for a run whose log is gone", err)
	}
	return r, nil
}
