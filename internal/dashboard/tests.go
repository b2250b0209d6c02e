package dashboard

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/citriage/ci-triage/internal/draft"
	"github.com/citriage/ci-triage/internal/insight"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
)

// sampledFailures is how many of a test's latest failures its messages are taken from.
const sampledFailures = 100

type testsPage struct {
	Tests []insight.TestRecord
	Pager pager
}

func (d *dashboard) tests(ctx context.Context, v visit) (page testsPage, err error) {
	records, err := d.history.TestRecords(ctx, store.Everywhere, v.since)
	page.Tests, page.Pager = paged(v, slices.DeleteFunc(records, func(r insight.TestRecord) bool { return !v.has(r.Repository, r.Suite, r.Name) }), "test")
	return page, err
}

type testPage struct {
	insight.TestRecord
	Jobs     []store.TestInJob
	Failures count // the failed runs whose verdicts name it
	Messages []message
	Latest   []store.Run
	Draft    string
}

// A message is one way in which a test has failed.
type message struct {
	Text   string
	Runs   int
	Latest store.Run

	fingerprint string
}

func (d *dashboard) test(ctx context.Context, v visit) (page testPage, err error) {
	test := verdict.TestID{Suite: v.Get("suite"), Name: v.Get("name")}
	page.TestRecord, page.Jobs, err = d.history.TestRecord(ctx, v.Get("repo"), test, v.since)
	// A log may name a test otherwise than its report, and then only its failures are known.
	if errors.Is(err, store.ErrNotFound) && test.Name != "" {
		page.TestRecord, err = insight.TestRecord{Repository: v.Get("repo"), Suite: test.Suite, Name: test.Name}, nil
	}
	if err != nil {
		return page, err
	}
	slices.SortStableFunc(page.Jobs, func(a, b store.TestInJob) int { return b.Failed - a.Failed })
	failures := store.Filter{Since: v.since, Scope: new(store.In(v.Get("repo"))), Test: &test}
	n, err := d.history.Count(ctx, failures)
	if page.Failures = v.count(n, failures); err != nil {
		return page, err
	}
	runs, err := d.history.Runs(ctx, failures, 0, sampledFailures)
	page.Messages, page.Latest = messagesOf(test, runs), runs[:min(len(runs), topRows)]
	if page.RollbackSpecific {
		page.Draft, _ = draft.FromRollbackTest(ctx, test.Name) // the record stands without a draft
	}
	return page, err
}

// messagesOf groups a test's failures in some runs, the commonest first.
func messagesOf(test verdict.TestID, runs []store.Run) (messages []message) {
	for _, r := range runs {
		at := slices.IndexFunc(r.Verdict.Failures, func(f verdict.Failure) bool { return f.TestID() == test })
		if at < 0 {
			continue
		}
		f := r.Verdict.Failures[at]
		i := slices.IndexFunc(messages, func(m message) bool { return m.fingerprint == f.Fingerprint })
		if i < 0 {
			i, messages = len(messages), append(messages, message{Text: cmp.Or(f.Message, "(no message)"), Latest: r, fingerprint: f.Fingerprint})
		}
		messages[i].Runs++
	}
	slices.SortStableFunc(messages, func(a, b message) int { return b.Runs - a.Runs })
	return messages
}
