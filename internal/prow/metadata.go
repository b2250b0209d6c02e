package prow

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/citriage/ci-triage/internal/run"
)

// maxMetadataBytes bounds one JSON file, unpacked. Kubernetes stores no larger ProwJob.
const maxMetadataBytes = 4 << 20

// Metadata is what a run's own files say of it. The job could have written any
// of it, so it may rule a run out but must not vouch for one. Whatever the
// files do not say is left zero.
type Metadata struct {
	Type         string // presubmit, postsubmit, periodic or batch
	Context      string // of the job's GitHub status
	RerunCommand string // see RetestName
	Optional     bool   // a failure does not block merging
	Refs         Refs   // the code under test; for a periodic, the first repository that it clones
}

// Refs names the code that a run tested.
type Refs struct {
	Repo    string // org/name
	BaseRef string
	BaseSHA string
	// The pull request; for a batch, the first.
	Pull    int
	Author  string
	HeadSHA string
}

// Contradicts reports whether the run says that it tested another repository
// ("org/name") or, unless pull is 0, another pull request.
func (m Metadata) Contradicts(repo string, pull int) bool {
	return m.Refs.Repo != "" && !strings.EqualFold(m.Refs.Repo, repo) ||
		m.Refs.Pull != 0 && pull != 0 && m.Refs.Pull != pull
}

// prowJob is the part of prowjob.json that we use.
type prowJob struct {
	Metadata struct {
		Labels map[string]string `json:"labels"`
	} `json:"metadata"`
	Spec struct {
		Type         string    `json:"type"`
		Job          string    `json:"job"`
		Context      string    `json:"context"`
		RerunCommand string    `json:"rerun_command"`
		Refs         *jobRefs  `json:"refs"`
		ExtraRefs    []jobRefs `json:"extra_refs"`
	} `json:"spec"`
	Status struct {
		State          string    `json:"state"`
		Description    string    `json:"description"`
		URL            string    `json:"url"`
		StartTime      time.Time `json:"startTime"`
		CompletionTime time.Time `json:"completionTime"`
	} `json:"status"`
}

type jobRefs struct {
	Org     string `json:"org"`
	Repo    string `json:"repo"`
	BaseRef string `json:"base_ref"`
	BaseSHA string `json:"base_sha"`
	Pulls   []struct {
		Number int    `json:"number"`
		Author string `json:"author"`
		SHA    string `json:"sha"`
	} `json:"pulls"`
}

func (j prowJob) metadata() Metadata {
	m := Metadata{
		Type: j.Spec.Type, Context: j.Spec.Context, RerunCommand: j.Spec.RerunCommand,
		Optional: j.Metadata.Labels["prow.k8s.io/is-optional"] == "true",
	}
	refs := j.Spec.Refs
	if refs == nil && len(j.Spec.ExtraRefs) > 0 {
		refs = &j.Spec.ExtraRefs[0]
	}
	if refs == nil || refs.Org == "" {
		return m
	}
	m.Refs = Refs{Repo: refs.Org + "/" + refs.Repo, BaseRef: refs.BaseRef, BaseSHA: refs.BaseSHA}
	if len(refs.Pulls) > 0 {
		m.Refs.Pull, m.Refs.Author, m.Refs.HeadSHA = refs.Pulls[0].Number, refs.Pulls[0].Author, refs.Pulls[0].SHA
	}
	return m
}

// started is started.json.
type started struct {
	Timestamp unixTime `json:"timestamp"`
	// Repos maps org/name to "BRANCH:SHA,PULL:SHA", of which each part is optional.
	Repos map[string]string `json:"repos"`
}

// refs stands in for prowjob.json, which not every Prow uploads. Among several
// repositories, the one with a pull request is the one under test.
func (s started) refs() Refs {
	var all []Refs
	for repo, text := range s.Repos {
		refs := Refs{Repo: repo}
		base, pulls, _ := strings.Cut(text, ",")
		refs.BaseRef, refs.BaseSHA, _ = strings.Cut(base, ":")
		first, _, _ := strings.Cut(pulls, ",")
		if pull := strings.Split(first, ":"); len(pull) > 1 {
			refs.Pull, _ = strconv.Atoi(pull[0])
			refs.HeadSHA = pull[1]
		}
		all = append(all, refs)
	}
	if len(all) > 1 {
		all = slices.DeleteFunc(all, func(r Refs) bool { return r.Pull == 0 })
	}
	if len(all) != 1 {
		return Refs{}
	}
	return all[0]
}

// finished is finished.json, of a run or of a step.
type finished struct {
	Timestamp unixTime `json:"timestamp"`
	Passed    *bool    `json:"passed"`
	Result    string   `json:"result"`
}

// result is empty if the file does not say.
func (f finished) result() run.Result {
	switch result := strings.ToLower(f.Result); {
	case result == "aborted":
		return run.Aborted
	case result == "failure", result == "error", f.Passed != nil && !*f.Passed:
		return run.Failed
	case result == "success", f.Passed != nil:
		return run.Passed
	}
	return ""
}

// unixTime is a time written in seconds, as a number or a string.
type unixTime struct{ time.Time }

// maxUnixSeconds is in the year 5138. A larger timestamp is in some other unit.
const maxUnixSeconds = 1e11

func (t *unixTime) UnmarshalJSON(data []byte) error {
	var seconds float64
	if json.Unmarshal(bytes.Trim(data, `"`), &seconds) == nil && seconds > 0 && seconds < maxUnixSeconds {
		t.Time = time.Unix(int64(seconds), 0).UTC()
	}
	return nil
}

// readSmall returns the text of a metadata file, which Prow may have
// compressed or an editor saved again.
func readSmall(ctx context.Context, files run.Files, name string) ([]byte, error) {
	file, err := files.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := readBounded(file)
	if err == nil && bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		var unpacked io.Reader
		if unpacked, err = gzip.NewReader(bytes.NewReader(data)); err == nil {
			data, err = readBounded(unpacked)
		}
	}
	if err != nil {
		return nil, err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return data, err
}

func readBounded(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxMetadataBytes+1))
	if len(data) > maxMetadataBytes {
		return nil, fmt.Errorf("larger than %s", humanize.IBytes(maxMetadataBytes))
	}
	return data, err
}

// readJSON decodes a metadata file. A field of the wrong type is an error, but
// the others are still returned.
func readJSON[T any](ctx context.Context, files run.Files, name string) (T, error) {
	var value T
	data, err := readSmall(ctx, files, name)
	if err != nil {
		return value, err
	}
	if err := json.Unmarshal(data, &value); err != nil {
		return value, fmt.Errorf("not the JSON that Prow writes: %w", err)
	}
	return value, nil
}
