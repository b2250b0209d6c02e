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

// Pack returns the state as a comment keeps it: only what the API cannot tell
// again, in letters, digits, + and /. Verdicts are left out, so nobody can
// forge one by editing the comment.
func (s State) Pack() (string, error) {
	s.forgetWhatTheAPIKnows()
	text, err := s.pack()
	if len(text) > maxPacked { // failing jobs are found again; only the rows of passed ones are lost
		s.Jobs = slices.DeleteFunc(s.Jobs, func(j *Job) bool { return j.Mark == nil })
		return s.pack()
	}
	return text, err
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
	s.forgetWhatTheAPIKnows()
	return s, nil
}

// forgetWhatTheAPIKnows changes s, but nothing that a copy of s shares with it.
func (s *State) forgetWhatTheAPIKnows() {
	s.Examined, s.Answered, s.Proposal, s.Unfinished, s.Comment = nil, nil, nil, false, Comment{}
	s.Jobs = slices.Clone(s.Jobs)
	for i, job := range s.Jobs {
		slim := *job
		slim.Verdict, slim.Waiting = nil, time.Time{}
		s.Jobs[i] = &slim
	}
	s.Retests = slices.DeleteFunc(slices.Clone(s.Retests), func(r Retest) bool { return r.Head != s.Head || r.Outcome == Intended })
	for i := range s.Retests {
		s.Retests[i].At = time.Time{}
	}
}
