package pull

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// The files in testdata are what a release has stored. They must always open.
func stored(t *testing.T, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return bytes.TrimSpace(data)
}

func TestStoredStateOpensWhole(t *testing.T) {
	var want bytes.Buffer
	if err := json.Compact(&want, stored(t, "state-1.json")); err != nil {
		t.Fatal(err)
	}
	s, err := Decode(want.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	got, err := s.Encode()
	got = bytes.Replace(got, []byte(`,"fingerprint":""`), nil, 1) // a field that the file predates
	if err != nil || !bytes.Equal(got, want.Bytes()) {
		t.Errorf("got %s, %v\nwant %s", got, err, &want)
	}
}

func TestCommentKeepsOnlyWhatTheAPICannotTell(t *testing.T) {
	whole, err := Decode(stored(t, "state-1.json"))
	if err != nil {
		t.Fatal(err)
	}
	packed, err := whole.Pack()
	if err != nil || whole.Jobs[0].Verdict == nil || len(whole.Retests) != 2 {
		t.Fatalf("packing gave %v, and left %+v", err, whole)
	}
	for _, text := range []string{packed, string(stored(t, "comment-1.txt"))} {
		s, err := Unpack(text)
		if err != nil {
			t.Fatalf("%v; a new comment would hold %s", err, packed)
		}
		if job := s.Jobs[0]; s.PausedBy != "contributor" || job.Mark.Class != rules.Flake || job.Verdict != nil || len(s.Retests) != 1 {
			t.Errorf("unpacked %+v with %+v", s, job)
		}
	}
}

func TestCommentKeepsVerdictsThatAskForNoRetest(t *testing.T) {
	const page = "https://ci.example/1"
	line := run.Line{Text: "timed out", URL: page}
	kept := verdict.Verdict{URL: page, Complete: true, Cause: &line, Excerpt: []run.Line{line}, Findings: []verdict.Finding{{Evidence: []run.Line{line}}}}
	for want, v := range map[*verdict.Verdict]verdict.Verdict{&kept: kept, nil: {Complete: true, Retest: true}} {
		// Packed as by a forger, with nothing left out.
		state := State{Jobs: []*Job{{Key: "unit", URL: page, Standing: Failing, Prow: &ProwRun{}, Verdict: &v}}}
		for _, pack := range []func() (string, error){state.Pack, state.pack} {
			text, _ := pack()
			if got, err := Unpack(text); err != nil || !reflect.DeepEqual(got.Jobs[0].Verdict, want) {
				t.Errorf("%+v is unpacked as %+v (%v)", v, got.Jobs[0].Verdict, err)
			}
		}
	}
}

func TestPackedStateIsBounded(t *testing.T) {
	s := State{Head: "head", PausedBy: "contributor"}
	for i := range 2000 {
		s.Put(&Job{Key: fmt.Sprint(i), Headline: fmt.Sprintf("%x", sha256.Sum256([]byte{byte(i), byte(i >> 8)})), Prow: &ProwRun{}})
	}
	s.Jobs[9].Mark = &Mark{Class: rules.Infra}
	packed, err := s.Pack()
	if err != nil || len(packed) > maxPacked {
		t.Fatalf("%d bytes, %v", len(packed), err)
	}
	if kept, err := Unpack(packed); err != nil || kept.PausedBy == "" || kept.Job("9") == nil {
		t.Errorf("the pause or the mark is lost: %+v, %v", kept, err)
	}
}

func TestUnreadableState(t *testing.T) {
	for text, want := range map[string]string{
		`{"version":2}`:               "format 2",
		`{"version":1,"jobs":[null]}`: "no CI system",
		`{"version":1,"jobs":[{}]}`:   "no CI system",
		`[`:                           "decoding",
	} {
		if _, err := Decode([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Decode(%s): %v, want %q", text, err, want)
		}
	}
	for _, text := range []string{"", "!", "AAAA"} {
		if _, err := Unpack(text); err == nil {
			t.Errorf("Unpack(%q) gave no error", text)
		}
	}
}
