package verdict

import (
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/run"
)

// Cluster is the state of a run's cluster, as it was gathered after the failure.
type Cluster struct {
	Objects []ObjectState `json:"objects"`        // those in trouble, the earliest first
	More    int           `json:"more,omitempty"` // how many were left out
}

// An ObjectState is an operator, node, pool or pod in trouble.
type ObjectState struct {
	Kind      string    `json:"kind"`
	Namespace string    `json:"namespace,omitempty"`
	Name      string    `json:"name"`
	States    []string  `json:"states"`
	Version   string    `json:"version,omitempty"` // set with OtherVersion
	Message   string    `json:"message,omitempty"`
	Since     time.Time `json:"since,omitzero"`
	Log       LogPlace  `json:"log"`
}

// OtherVersion is the state of an operator that has not reached the cluster's version.
const OtherVersion = "at another version"

// String names the object as people speak of it.
func (s ObjectState) String() string {
	noun := map[string]string{"ClusterOperator": "operator", "MachineConfigPool": "pool", "Node": "node", "Pod": "pod"}[s.Kind]
	return noun + " " + strings.TrimPrefix(s.Namespace+"/"+s.Name, "/")
}

// Trouble says what is wrong, as in "degraded, still at 4.3.5".
func (s ObjectState) Trouble() string {
	return strings.Replace(strings.Join(s.States, ", "), OtherVersion, "still at "+s.Version, 1)
}

// OnlyBehind reports whether nothing is wrong but the version, as with all operators that an update has not reached.
func (s ObjectState) OnlyBehind() bool { return len(s.States) == 1 && s.States[0] == OtherVersion }

// Clone returns a copy whose text keeps no larger string alive.
func (s ObjectState) Clone() ObjectState {
	for _, text := range []*string{&s.Kind, &s.Namespace, &s.Name, &s.Version, &s.Message} {
		*text = strings.Clone(*text)
	}
	return s
}

// A Moment is a step in a rollback run's timeline.
type Moment struct {
	Event Event `json:"event"`
	// At is in the year 0 if nothing gives the year, and zero if there is no time.
	At   time.Time `json:"at,omitzero"`
	Line *run.Line `json:"line,omitempty"` // that shows it
}

// Event says what happened at a Moment.
type Event string

// The events, in their usual order.
const (
	SetOut       Event = "set out"
	TurnedBack   Event = "turned back"
	FirstTrouble Event = "first sign of trouble"
	RolledBack   Event = "rolled back"
	RunFailed    Event = "failed"
)
