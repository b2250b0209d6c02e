package action

import (
	"context"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/publish"
	"github.com/citriage/ci-triage/internal/pull"
	"github.com/citriage/ci-triage/internal/report"
)

// inComment is an Action's memory of a pull request. It is read from the
// comment once, and goes back there as part of the table.
type inComment struct {
	thread *publish.Thread
	log    logrus.FieldLogger
	state  *pull.State
}

func (m *inComment) Load(ctx context.Context) (*pull.State, error) {
	if m.state != nil {
		return m.state, nil
	}
	ours, err := m.thread.Ours(ctx)
	if err != nil {
		return nil, err
	}
	if m.state, err = stateIn(ours); err != nil {
		m.log.WithError(err).WithField("pull", m.thread.Number).Warn("The state in the comment cannot be read, so nothing is retested until a push or a resume.")
		m.state = &pull.State{Lost: true}
	}
	return m.state, nil
}

// stateIn returns the state that our comments hold, which is empty if there is no table.
func stateIn(ours []github.Comment) (*pull.State, error) {
	comment, ok := publish.FindTable(ours)
	if !ok {
		return &pull.State{}, nil
	}
	packed, _ := report.PackedState(comment.Body)
	return pull.Unpack(packed)
}

// Save need not outlive the process: whether a run has been retested shows in the API.
func (m *inComment) Save(_ context.Context, s *pull.State) error {
	m.state = s
	return nil
}

// Remind has nothing to do: the workflow's schedule is the timer.
func (*inComment) Remind(context.Context, time.Time) error { return nil }
