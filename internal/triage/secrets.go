package triage

import (
	"github.com/citriage/ci-triage/internal/failure"
	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/scan"
	"github.com/citriage/ci-triage/internal/secret"
)

// quoterOf returns a quoter that also knows the secrets of several lines in what
// an excerpt may be taken from: the failures' output, and the logs' ends.
func (j *Judge) quoterOf(r *run.Run, failures []*failure.Failure, logs []failure.Log) quote.Quoter {
	q := j.quoter(r)
	q.Multiline = new(secret.Multiline)
	read := func(lines []scan.Line) { q.Multiline.Read(len(lines), func(i int) string { return lines[i].Text }) }
	for _, f := range failures {
		for _, out := range f.Outputs {
			read(out.Lines)
		}
	}
	for _, log := range logs {
		read(log.End)
	}
	return q
}
