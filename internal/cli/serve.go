package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/sirupsen/logrus"
	"github.com/spf13/cobra"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/secret"
	"github.com/citriage/ci-triage/plugin"
)

const (
	requestTimeout = 30 * time.Second // to read a request, or to write a reply
	// shutdownTimeout and the queue's drain fit together in Kubernetes' 30 seconds of grace.
	shutdownTimeout = 9 * time.Second
	readyTimeout    = 3 * time.Second
)

func (p Process) serveCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the Prow external plugin and GitHub App",
		Long: `Take webhooks from GitHub or from Prow's hook, and comment, label and retest.

It needs the webhook's secret, and either a token or an App's id and key. Prow's jobs
are read only from a --bucket. Nothing is written to GitHub without --dry-run=false.`,
		Example: `  ci-triage serve --hmac-secret-file hmac --github-token-path token --bucket gs://my-prow-logs
  ci-triage serve --hmac-secret-file hmac --github-app-id 123 --github-app-private-key-path key.pem --dry-run=false`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return p.serve(cmd.Context(), &f) },
	}
	f.register(cmd.Flags())
	return cmd
}

func (p Process) serve(ctx context.Context, f *serveFlags) error {
	hmac, err := f.resolve()
	if err != nil {
		return inputError{err}
	}
	f.Getenv, f.Now, f.DryRunOutput = p.Getenv, p.Now, p.Stdout
	log, err := p.logger(f.logLevel, secret.NewMasker(f.AllSecrets))
	if err != nil {
		return err
	}
	f.Log = log
	server, err := plugin.NewServer(ctx, f.ServerOptions)
	if err != nil {
		return botError(err)
	}
	defer func() { _ = server.Close() }() // all that it wrote is committed

	hooks := http.NewServeMux()
	webhook := handlers.Webhook{Secret: hmac.Bytes, Sink: server, Log: log}
	hooks.Handle("/{$}", webhook)
	hooks.Handle("/hook", webhook)
	hooks.Handle("/help", plugin.Help())
	hooks.Handle("/hook/help", plugin.Help()) // Prow appends to the plugin's endpoint
	if f.pubsub.Audience+f.pubsub.ServiceAccount != "" {
		f.pubsub.Sink, f.pubsub.Log, f.pubsub.Now = server, log, p.Now
		push, err := handlers.NewPubSub(f.pubsub)
		if err != nil {
			return badInput("--pubsub-audience and --pubsub-service-account: %w", err)
		}
		hooks.Handle("/pubsub", push)
	}
	metrics := http.NewServeMux()
	metrics.Handle("/metrics", server.Metrics())
	at := func(port int) string { return net.JoinHostPort(f.host, strconv.Itoa(port)) }
	sites := []site{
		{"--port", at(f.port), hooks},
		{"--health-port", at(f.healthPort), health(ctx, server, log)},
		{"--metrics-port", at(f.metricsPort), metrics},
	}
	if f.dashboardAddr != "" {
		sites = append(sites, site{"--dashboard-addr", f.dashboardAddr, server.Dashboard()})
	}
	if f.lensAddr != "" {
		sites = append(sites, site{"--lens-addr", f.lensAddr, server.Lens()})
	}
	if f.DryRun {
		log.Warn("This is a dry run: nothing is written to GitHub without --dry-run=false.")
	}
	return serveUntilDone(ctx, log, sites, server.Run)
}

// botError gives a fault in the bot's configuration the exit status of bad input.
func botError(err error) error {
	if errors.As(err, new(plugin.ConfigError)) {
		return inputError{err}
	}
	return err
}

// health answers Prow's usual probes. Readiness fails once ctx has ended.
func health(ctx context.Context, server *plugin.Server, log logrus.FieldLogger) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "OK") })
	mux.HandleFunc("/healthz/ready", func(w http.ResponseWriter, _ *http.Request) {
		ctx, cancel := context.WithTimeout(ctx, readyTimeout)
		defer cancel()
		if err := errors.Join(ctx.Err(), server.Ready(ctx)); err != nil {
			log.WithError(err).Warn("Not ready.")
			http.Error(w, "not ready: events cannot be stored", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "OK")
	})
	return mux
}

// A site is a handler on an address of its own.
type site struct {
	flag, address string
	handler       http.Handler
}

// serveUntilDone serves the sites while work runs. When ctx ends, or either
// fails, requests in flight are answered and work is left to drain.
func serveUntilDone(ctx context.Context, log logrus.FieldLogger, sites []site, work func(context.Context) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	var serving sync.WaitGroup
	defer serving.Wait()
	defer stop(nil)
	for _, s := range sites {
		listener, err := net.Listen("tcp", s.address)
		if err != nil {
			return badInput("%s: %w", s.flag, err)
		}
		log.WithFields(logrus.Fields{"flag": s.flag, "address": listener.Addr().String()}).Info("Listening.")
		server := &http.Server{Handler: s.handler, ReadTimeout: requestTimeout, WriteTimeout: requestTimeout}
		serving.Go(func() { stop(fmt.Errorf("serving %s: %w", s.flag, server.Serve(listener))) })
		serving.Go(func() {
			<-ctx.Done()
			grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
			defer cancel()
			if server.Shutdown(grace) != nil {
				_ = server.Close()
			}
		})
	}
	if err := work(ctx); err != nil {
		return err
	}
	if cause := context.Cause(ctx); errors.As(cause, new(*net.OpError)) {
		return cause
	}
	return nil
}
