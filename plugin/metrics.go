package plugin

import (
	"context"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"github.com/citriage/ci-triage/internal/github"
)

const (
	metricPrefix = "ci_triage_"
	// scrapeTimeout keeps a database that is away from stalling a scrape.
	scrapeTimeout = 3 * time.Second
)

type metrics struct {
	registry                                *prometheus.Registry
	events, tasks, verdicts, retests, calls *prometheus.CounterVec
	capHits                                 prometheus.Counter
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	counter := func(name, help string, labels ...string) *prometheus.CounterVec {
		c := prometheus.NewCounterVec(prometheus.CounterOpts{Name: metricPrefix + name, Help: help}, labels)
		registry.MustRegister(c)
		return c
	}
	return &metrics{
		registry: registry,
		events:   counter("events_total", "Events stored in the queue.", "kind"),
		tasks:    counter("tasks_total", "Tries at queued work: done, postponed, failed or dropped.", "outcome"),
		verdicts: counter("verdicts_total", "Failed runs judged.", "class"),
		retests:  counter("retests_total", "Jobs retested, on the word of a rule or a command.", "trigger"),
		calls:    counter("github_requests_total", "Requests to GitHub's API. Code 0 is no reply.", "method", "route", "code"),
		capHits:  counter("write_cap_hits_total", "Writes put off by a repository's hourly cap.").WithLabelValues(),
	}
}

func (m *metrics) countCall(c github.Call) {
	m.calls.WithLabelValues(c.Method, c.Route, strconv.Itoa(c.Status)).Inc()
}

var (
	databaseUp  = prometheus.NewDesc(metricPrefix+"database_up", "Whether the database takes writes.", nil, nil)
	queueTasks  = prometheus.NewDesc(metricPrefix+"queue_tasks", "Tasks of all replicas: due, delayed or running.", []string{"state"}, nil)
	queueOldest = prometheus.NewDesc(metricPrefix+"queue_oldest_seconds", "How long the longest-due task has waited.", nil, nil)
	rulesBroken = prometheus.NewDesc(metricPrefix+"rules_broken", "Rule files that cannot be read: the operator's, or repositories'.", []string{"file"}, nil)
)

// gauges measures a server when it is scraped.
type gauges struct{ *Server }

func (s *Server) registerGauges() {
	s.metrics.registry.MustRegister(gauges{s}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
}

func (gauges) Describe(out chan<- *prometheus.Desc) {
	for _, d := range []*prometheus.Desc{databaseUp, queueTasks, queueOldest, rulesBroken} {
		out <- d
	}
}

func (g gauges) Collect(out chan<- prometheus.Metric) {
	gauge := func(d *prometheus.Desc, value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(d, prometheus.GaugeValue, value, labels...)
	}
	gauge(rulesBroken, float64(min(1, len(g.rulebook.Operator().Problems))), "operator")
	gauge(rulesBroken, float64(g.rulebook.BrokenRepos()), "repository")

	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	up := 1.0
	if g.Ready(ctx) != nil {
		up = 0
	}
	gauge(databaseUp, up)
	if stats, err := g.store.QueueStats(ctx); err == nil {
		gauge(queueTasks, float64(stats.Due), "due")
		gauge(queueTasks, float64(stats.Delayed), "delayed")
		gauge(queueTasks, float64(stats.Running), "running")
		gauge(queueOldest, stats.Oldest.Seconds())
	}
}
