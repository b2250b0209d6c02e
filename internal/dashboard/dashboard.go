// Package dashboard shows history as web pages. They are rendered on the server,
// run no script, load nothing from elsewhere and change nothing. All links are
// relative, so a proxy may serve them below any path.
package dashboard

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"html/template"
	"net/http"
	"time"

	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/tracker"
)

const (
	policy      = "default-src 'none'; style-src 'self'; img-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
	pageTimeout = 30 * time.Second
	// maxPagesAtOnce leaves most of the database's connections to the bot.
	maxPagesAtOnce = 3
)

//go:embed templates static
var files embed.FS

// Options adjust a dashboard. The zero value is ready for use.
type Options struct {
	Now func() time.Time
	Log logrus.FieldLogger
	// Trackers are asked about a page's own bugs, and say where one is filed.
	Trackers *tracker.Trackers
}

type dashboard struct {
	Options
	history *store.Store
	turns   chan struct{}
}

func newDashboard(history *store.Store, opts Options) *dashboard {
	if opts.Now == nil {
		opts.Now = time.Now
	}
	if opts.Log == nil {
		opts.Log = logrus.StandardLogger()
	}
	if opts.Trackers == nil {
		opts.Trackers, _ = tracker.New(nil, opts.Log, opts.Now) // only a listed one can be wrong
	}
	return &dashboard{Options: opts, history: history, turns: make(chan struct{}, maxPagesAtOnce)}
}

// New returns the dashboard of a store. It shows every repository's logs to
// whoever can reach it.
func New(history *store.Store, opts Options) http.Handler {
	d := newDashboard(history, opts)
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", serve(d, "overview", d.overview))
	mux.Handle("GET /rules", serve(d, "rules", d.rules))
	mux.Handle("GET /rule", serve(d, "rule", d.rule))
	mux.Handle("GET /jobs", serve(d, "jobs", d.jobs))
	mux.Handle("GET /job", serve(d, "job", d.job))
	mux.Handle("GET /runs", serve(d, "runs", d.runs))
	mux.Handle("GET /run", serve(d, "run", d.run))
	mux.Handle("GET /search", serve(d, "search", d.search))
	mux.Handle("GET /tests", serve(d, "tests", d.tests))
	mux.Handle("GET /test", serve(d, "test", d.test))
	mux.Handle("GET /learned", serve(d, "learned", d.learned))
	mux.Handle("GET /rollbacks", serve(d, "rollbacks", d.rollbacks))
	mux.Handle("GET /unexplained", serve(d, "unexplained", d.unexplained))
	mux.Handle("GET /cause", serve(d, "cause", d.cause))
	mux.Handle("GET /", serve(d, "problem", func(context.Context, visit) (problem, error) { return problem{}, store.ErrNotFound }))
	for _, name := range []string{"style.css", "icon.svg"} {
		mux.HandleFunc("GET /"+name, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Cache-Control", "max-age=600")
			http.ServeFileFS(w, r, files, "static/"+name)
		})
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
}

// A problem is a page that says why there is no other.
type problem struct {
	Status int
	Text   string
}

func (p problem) Error() string { return p.Text }

func parse(name string) *template.Template {
	return template.Must(template.New("layout.html").Funcs(functions).
		ParseFS(files, "templates/layout.html", "templates/parts.html", "templates/"+name+".html"))
}

// serve returns the handler of a page: load gathers what its template shows.
func serve[Page any](d *dashboard, name string, load func(context.Context, visit) (Page, error)) http.HandlerFunc {
	page, problemPage := parse(name), parse("problem")
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), pageTimeout)
		defer cancel()
		var content Page
		v, err := newVisit(r.URL, d.Now())
		if err == nil {
			err = d.inTurn(ctx, func() (err error) { content, err = load(ctx, v); return err })
		}
		if err == nil {
			err = render(w, http.StatusOK, page, v, content)
		}
		if err == nil || r.Context().Err() != nil {
			return
		}
		p, known := errors.AsType[problem](err)
		if errors.Is(err, store.ErrNotFound) {
			p = problem{http.StatusNotFound, "History has nothing at this address. It may be mistyped, or older than the retention period."}
		} else if !known {
			d.Log.WithError(err).WithField("page", name).Error("Could not show a dashboard page.")
			p = problem{http.StatusServiceUnavailable, "The history could not be read. The server's log says why."}
		}
		if render(w, p.Status, problemPage, v, p) != nil {
			http.Error(w, p.Text, p.Status)
		}
	}
}

func (d *dashboard) inTurn(ctx context.Context, work func() error) error {
	select {
	case d.turns <- struct{}{}:
		defer func() { <-d.turns }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// render writes a whole page, or nothing. Links in it keep the visit's period.
func render[Page any](w http.ResponseWriter, status int, page *template.Template, v visit, content Page) error {
	page, err := page.Clone()
	if err != nil {
		return err
	}
	var html bytes.Buffer
	if err := page.Funcs(v.functions()).Execute(&html, content); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // fails only if the visitor has left
	return nil
}
