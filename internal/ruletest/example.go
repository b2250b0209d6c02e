package ruletest

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"regexp"
	"testing/fstest"

	"github.com/citriage/ci-triage/internal/junit"
	"github.com/citriage/ci-triage/internal/prow"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/rules"
)

// The names that an example's log gets.
const (
	logName    = "build-log.txt"
	reportName = "artifacts/junit.xml"
)

// exampleRun reads an example as analyze would read a directory of its files.
func exampleRun(ctx context.Context, e rules.Example) (*run.Run, error) {
	dir, err := directory(e.Files)
	if err != nil {
		return nil, err
	}
	if junit.Sniff([]byte(e.Log)) {
		dir[reportName] = &fstest.MapFile{Data: []byte(e.Log)}
	} else if e.Log != "" {
		dir[logName] = &fstest.MapFile{Data: []byte(e.Log)}
	}
	opened, err := prow.OpenDir(ctx, dir)
	if err != nil {
		return nil, err
	}
	r := opened.Run
	r.Job, r.Status = cmp.Or(e.Job, r.Job), cmp.Or(e.Status, r.Status)
	if !e.Started.IsZero() {
		r.Started = e.Started
	}
	if e.Step != "" {
		r.FailedSteps = []string{e.Step}
	}
	return r, nil
}

// inArchive splits a name such as must-gather.tar/nodes/kubelet.log.
var inArchive = regexp.MustCompile(`^(.+?\.(?:tar|tar\.gz|tgz|zip))/(.+)$`)

// directory packs the files that are named as inside an archive. Archives are
// known by their content, so a plain tar stands for every kind.
func directory(files []rules.ExampleFile) (fstest.MapFS, error) {
	dir, archives := fstest.MapFS{}, map[string]fstest.MapFS{}
	for _, f := range files {
		into, name := dir, f.Name
		if parts := inArchive.FindStringSubmatch(name); parts != nil {
			if archives[parts[1]] == nil {
				archives[parts[1]] = fstest.MapFS{}
			}
			into, name = archives[parts[1]], parts[2]
		}
		into[name] = &fstest.MapFile{Data: []byte(f.Text)}
	}
	for name, entries := range archives {
		var packed bytes.Buffer
		w := tar.NewWriter(&packed)
		if err := cmp.Or(w.AddFS(entries), w.Close()); err != nil {
			return nil, fmt.Errorf("packing %s: %w", name, err)
		}
		dir[name] = &fstest.MapFile{Data: packed.Bytes()}
	}
	return dir, nil
}
