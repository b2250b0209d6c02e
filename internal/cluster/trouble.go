package cluster

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/verdict"
)

// Trouble says what is wrong with an object, if anything. version is the one that the
// cluster was to reach, or its first numbers; it may be empty. Nothing is masked.
func Trouble(o Object, version string) (verdict.ObjectState, bool) {
	t := troubles{verdict.ObjectState{Kind: o.Kind, Namespace: o.Namespace, Name: o.Name}, o}
	switch o.Kind {
	case "ClusterOperator":
		t.addOperator(version)
	case "Node":
		t.add("not ready", "Ready", "False", "Unknown")
	case "MachineConfigPool":
		// Degraded itself has no message.
		t.add("degraded", "NodeDegraded", "True")
		t.add("degraded", "RenderDegraded", "True")
		t.add("degraded", "Degraded", "True")
		t.add("still updating", "Updating", "True")
	case "Pod":
		t.addPod()
	}
	return t.ObjectState, len(t.States) > 0
}

type troubles struct {
	verdict.ObjectState
	object Object
}

// add notes a state if a condition has one of some statuses. The earliest gives the message.
func (t *troubles) add(state, condition string, statuses ...string) {
	status := t.condition(condition, "status")
	if !slices.Contains(statuses, status.Text) {
		return
	}
	message := cmp.Or(t.condition(condition, "message").Text, t.condition(condition, "reason").Text)
	// That work was going on tells less than a fault, however early it began.
	earlier := status.Since.Before(t.Since) && condition != "Updating"
	if len(t.States) == 0 || earlier {
		t.Since, t.Message = status.Since, cmp.Or(message, t.Message)
	}
	if t.Message = cmp.Or(t.Message, message); !slices.Contains(t.States, state) {
		t.States = append(t.States, state)
	}
}

func (t *troubles) condition(name, field string) Field {
	return t.object.field("status.conditions." + name + "." + field)
}

func (t *troubles) addOperator(version string) {
	t.add("unavailable", "Available", "False")
	t.add("degraded", "Degraded", "True")
	t.add("degraded", "Failing", "True") // its name until 4.1
	at := t.object.field("status.versions.operator.version").Text
	if at == "" || version == "" || at == version || isMinor(version) && strings.HasPrefix(at, version+".") {
		return
	}
	if progressing := t.condition("Progressing", "status"); len(t.States) == 0 && progressing.Text == "True" {
		t.Since, t.Message = progressing.Since, t.condition("Progressing", "message").Text
	}
	t.States, t.Version = append(t.States, verdict.OtherVersion), at
}

func isMinor(version string) bool { return strings.Count(version, ".") == 1 }

// addPod passes over pods that have ended, or were being replaced, and those of tests.
func (t *troubles) addPod() {
	phase := t.object.field("status.phase").Text
	if phase == "Succeeded" || phase == "Failed" || t.object.field("metadata.deletionTimestamp").Text != "" || strings.HasPrefix(t.Namespace, "e2e-") {
		return
	}
	if t.add("not scheduled", "PodScheduled", "False"); len(t.States) > 0 {
		return
	}
	t.add("not ready", "Ready", "False")
	for _, list := range []string{"containerStatuses", "initContainerStatuses"} {
		for _, container := range t.object.json.Get("status." + list).Array() {
			if waiting := container.Get("state.waiting"); waiting.Get("message").Str != "" {
				t.Message = waiting.Get("reason").Str + ": " + oneLine(waiting.Get("message").Str)
			}
		}
	}
}

// Bounds on a cluster's state. When a node goes, its pods all follow.
const (
	maxShown = 40
	maxPods  = 5
)

// Earliest returns the objects in trouble that are worth showing, the earliest first and
// those with no time last, and how many it left out.
func Earliest(all []verdict.ObjectState) (shown []verdict.ObjectState, left int) {
	never := time.Unix(1<<40, 0)
	all = slices.SortedStableFunc(slices.Values(all), func(a, b verdict.ObjectState) int {
		return cmp.Or(cmp.Or(a.Since, never).Compare(cmp.Or(b.Since, never)), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.String(), b.String()))
	})
	pods := 0
	for _, s := range all {
		if s.Kind == "Pod" {
			pods++
		}
		if len(shown) < maxShown && (s.Kind != "Pod" || pods <= maxPods) {
			shown = append(shown, s)
		}
	}
	return shown, len(all) - len(shown)
}
