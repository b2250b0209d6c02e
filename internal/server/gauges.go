package server

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"github.com/citriage/ci-triage/internal/metrics"
)

// scrapeTimeout keeps a database that is away from stalling a scrape.
const scrapeTimeout = 3 * time.Second

var (
	databaseUp  = prometheus.NewDesc(metrics.Prefix+"database_up", "Whether the database takes writes.", nil, nil)
	queueTasks  = prometheus.NewDesc(metrics.Prefix+"queue_tasks", "Tasks of all replicas: due, delayed or running.", []string{"state"}, nil)
	queueOldest = prometheus.NewDesc(metrics.Prefix+"queue_oldest_seconds", "How long the longest-due task has waited.", nil, nil)
	rulesBroken = prometheus.NewDesc(metrics.Prefix+"rules_broken", "Rule files that cannot be read: the operator's, or repositories'.", []string{"file"}, nil)
)

// gauges measures a server when it is scraped.
type gauges struct{ *Server }

func (s *Server) registerGauges() {
	s.Metrics.Registry.MustRegister(gauges{s}, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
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
	gauge(rulesBroken, float64(min(1, len(g.Rules.Operator().Problems))), "operator")
	gauge(rulesBroken, float64(g.Rules.BrokenRepos()), "repository")

	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	up := 1.0
	if g.store.Ready(ctx) != nil {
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
