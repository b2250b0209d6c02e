package pull

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/verdict"
)

// version is the format of a stored State. Raise it only for a change that an
// older release would misread.
const version = 1

// Bounds on the state in a comment.
const (
	maxPacked   = 24 << 10 // leaves most of the comment for people
	maxUnpacked = 4 << 20  // anyone with write access can edit it
)

// Encode returns the state as the database keeps it.
func (s State) Encode() ([]byte, error) {
	s.Version = version
	data, err := json.Marshal(s)
	if err != nil {
		return nil, fmt.Errorf("encoding a pull request's state: %w", err)
	}
	return data, nil
}

// Decode is the inverse of Encode.
func Decode(data []byte) (*State, error) {
	var s State
	if err := json.Unmarshal(data, &s); err != nil {
		return nil, fmt.Errorf("decoding a pull request's state: %w", err)
	}
	if s.Version != version {
		return nil, fmt.Errorf("the pull request's state has format %d, and this release reads %d", s.Version, version)
	}
	if slices.ContainsFunc(s.Jobs, func(j *Job) bool { return j == nil || (j.Prow == nil) == (j.Actions == nil) }) {
		return nil, errors.New("the pull request's state holds a job of no CI system")
	}
	return &s, nil
}

// Pack returns the state as a comment keeps it, in letters, digits, + and /. It
// leaves out what the API can tell again cheaply, and any verdict that still
// asks for a retest, so nobody can forge one by editing the comment.
func (s State) Pack() (string, error) {
	s.forgetWhatTheAPIKnows()
	for _, job := range s.Jobs {
		job.Verdict, job.Weighed = relinked(job.Verdict, job.URL, ownPage), relinked(job.Weighed, job.URL, ownPage)
	}
	shareVerdicts(s.Jobs)
	text, err := s.pack()
	if len(text) > maxPacked { // the runs are read again
		for _, job := range s.Jobs {
			job.Verdict, job.Weighed, job.Alike = nil, nil, nil
		}
		text, err = s.pack()
	}
	if len(text) > maxPacked { // failing jobs are found again; only the rows of passed ones are lost
		s.Jobs = slices.DeleteFunc(s.Jobs, func(j *Job) bool { return j.Mark == nil })
		return s.pack()
	}
	return text, err
}

// ownPage stands for a job's address in its packed verdict, so that it serves for others too.
const ownPage = "."

// relinked returns a copy of v in which one address is replaced by another.
func relinked(v *verdict.Verdict, from, to string) *verdict.Verdict {
	if v == nil || from == "" {
		return v
	}
	swap := func(address string) string {
		if address == from {
			return to
		}
		return address
	}
	relink := func(lines ...run.Line) []run.Line {
		lines = slices.Clone(lines)
		for i := range lines {
			lines[i].URL = swap(lines[i].URL)
		}
		return lines
	}
	c := *v
	c.URL = swap(c.URL)
	if c.Cause != nil {
		c.Cause = &relink(*c.Cause)[0]
	}
	c.Failures = slices.Clone(c.Failures)
	for i := range c.Failures {
		f := &c.Failures[i]
		f.Log.URL, f.Errors = swap(f.Log.URL), slices.Clone(f.Errors)
		for i := range f.Errors {
			f.Errors[i].Log.URL = swap(f.Errors[i].Log.URL)
		}
	}
	c.Excerpt, c.Findings = relink(c.Excerpt...), slices.Clone(c.Findings)
	for i := range c.Findings {
		c.Findings[i].Evidence = relink(c.Findings[i].Evidence...)
	}
	return &c
}

func (s State) pack() (string, error) {
	data, err := s.Encode()
	if err != nil {
		return "", err
	}
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, flate.BestCompression) // fails only for a bad level
	_, _ = w.Write(data)                                    // to memory
	_ = w.Close()
	return base64.RawStdEncoding.EncodeToString(packed.Bytes()), nil
}

// Unpack is the inverse of Pack.
func Unpack(text string) (*State, error) {
	packed, err := base64.RawStdEncoding.DecodeString(text)
	if err != nil {
		return nil, fmt.Errorf("unpacking a pull request's state: %w", err)
	}
	data, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(packed)), maxUnpacked))
	if err != nil {
		return nil, fmt.Errorf("unpacking a pull request's state: %w", err)
	}
	s, err := Decode(data)
	if err != nil {
		return nil, err
	}
	s.unshareVerdicts()
	s.forgetWhatTheAPIKnows()
	for _, job := range s.Jobs {
		job.Verdict, job.Weighed = relinked(job.Verdict, ownPage, job.URL), relinked(job.Weighed, ownPage, job.URL)
	}
	return s, nil
}

// forgetWhatTheAPIKnows changes s, but nothing that a copy of s shares with it.
func (s *State) forgetWhatTheAPIKnows() {
	s.Examined, s.Answered, s.Unfinished, s.Comment, s.Doubted = nil, nil, false, Comment{}, time.Time{}
	s.Changed, s.Closed = nil, false
	if s.Proposal != nil && s.Proposal.File != "" {
		s.Proposal = nil
	}
	s.Jobs = slices.Clone(s.Jobs)
	for i, job := range s.Jobs {
		slim := *job
		entry := s.RetestOf(job)
		spent := entry != nil && entry.Outcome == Sent
		if job.Over() || !job.Waiting.IsZero() || job.Verdict == nil || !job.Verdict.Complete || (job.Verdict.Retest || job.Judged().Retest) && !spent {
			slim.Verdict, slim.Weighed, slim.Stamp, slim.Waiting = nil, nil, "", time.Time{}
		}
		s.Jobs[i] = &slim
	}
	s.Retests = slices.DeleteFunc(slices.Clone(s.Retests), func(r Retest) bool { return r.Head != s.Head || r.Outcome == Intended })
	for i := range s.Retests {
		s.Retests[i].At = time.Time{}
	}
}
