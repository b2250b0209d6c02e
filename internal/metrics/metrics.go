// Package metrics counts what the bot does, for Prometheus.
package metrics

import (
	"strconv"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/citriage/ci-triage/internal/github"
)

// Prefix begins the name of every metric.
const Prefix = "ci_triage_"

// Counters are the bot's counters, and the registry that holds them.
type Counters struct {
	Registry                         *prometheus.Registry
	Events, Tasks, Verdicts, Retests *prometheus.CounterVec
	CapHits                          prometheus.Counter
	calls                            *prometheus.CounterVec
}

// New returns counters at zero.
func New() *Counters {
	registry := prometheus.NewRegistry()
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		c := prometheus.NewCounterVec(prometheus.CounterOpts{Name: Prefix + name, Help: help}, labels)
		registry.MustRegister(c)
		return c
	}
	return &Counters{
		Registry: registry,
		Events:   counter("events_total", "Events stored in the queue.", "kind"),
		Tasks:    counter("tasks_total", "Tries at queued work: done, postponed, failed or dropped.", "outcome"),
		Verdicts: counter("verdicts_total", "Failed runs judged.", "class"),
		Retests:  counter("retests_total", "Jobs retested, on the word of a rule or a command.", "trigger"),
		CapHits:  counter("write_cap_hits_total", "Writes put off by a repository's hourly cap.").WithLabelValues(),
		calls:    counter("github_requests_total", "Requests to GitHub's API. Code 0 is no reply.", "method", "route", "code"),
	}
}

// CountCall counts a request to GitHub.
func (c *Counters) CountCall(call github.Call) {
	c.calls.WithLabelValues(call.Method, call.Route, strconv.Itoa(call.Status)).Inc()
}
