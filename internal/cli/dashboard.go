package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/sirupsen/logrus"
	"github.com/spf13/cobra"

	"github.com/citriage/ci-triage/internal/dashboard"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/plugin"
)

func (p Process) dashboardCommand() *cobra.Command {
	var database, addr string
	var trackers []string
	cmd := &cobra.Command{
		Use:   "dashboard",
		Short: "Show history as web pages; changes nothing",
		Long: `Show the runs in a database as web pages. It needs no credentials and changes nothing.

The pages quote logs to whoever can reach them, so by default only this machine can.`,
		Example: `  ci-triage analyze examples/rollback-run --database ci-triage.db
  ci-triage dashboard`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return p.showDashboard(cmd.Context(), database, addr, trackers)
		},
	}
	cmd.Flags().StringVar(&database, "database", plugin.DefaultDatabase, "the history to show: a `FILE` or a postgres:// URL")
	cmd.Flags().StringVar(&addr, "addr", "127.0.0.1:8080", "the `HOST:PORT` to listen on")
	registerTrackers(cmd.Flags(), &trackers)
	return cmd
}

func (p Process) showDashboard(ctx context.Context, database, addr string, listed []string) error {
	if _, _, err := net.SplitHostPort(addr); err != nil {
		return badInput("--addr %q is not HOST:PORT, such as 127.0.0.1:8080", addr)
	}
	trackers, err := p.openTrackers(listed)
	if err != nil {
		return err
	}
	history, err := p.openStore(ctx, database, store.Options{ReadOnly: true})
	if err != nil {
		return err
	}
	defer func() { _ = history.Close() }() // nothing was written
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return badInput("%w; choose another --addr", err)
	}
	log := logrus.New()
	log.SetOutput(p.Stderr)
	server := &http.Server{
		Handler:           dashboard.New(history, dashboard.Options{Now: p.Now, Log: log, Trackers: trackers}),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       time.Minute,
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	fmt.Fprintf(p.Stdout, "The dashboard is at http://%s/ (Ctrl-C stops it).\n", listener.Addr())
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
