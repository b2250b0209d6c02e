package dashboard

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"html/template"
	"net/http"

	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/verdict"
)

// maxLensRequest allows for the names of a run's artifacts, which Deck sends along.
const maxLensRequest = 16 << 20

// ErrNotForLens says that a lens may not, or cannot, read a run. Its text is shown.
var ErrNotForLens = errors.New("ci-triage cannot read this run")

// A Finder returns the judged run that Deck names, as in gs/BUCKET/PATH. The name comes from a browser.
type Finder func(ctx context.Context, source string) (store.Run, error)

type lensPage struct {
	Verdict *verdict.Verdict
	Problem string
	Style   template.CSS
}

// Lens returns a remote lens for Spyglass, which shows a run's verdict on the run's page in Deck.
func Lens(history *store.Store, find Finder, opts Options) http.Handler {
	d := newDashboard(history, opts)
	page := template.Must(template.New("lens.html").Funcs(functions).ParseFS(files, "templates/lens.html", "templates/parts.html"))
	style, _ := files.ReadFile("static/style.css") // it is embedded
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var asked struct{ Action, ArtifactSource string }
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxLensRequest)).Decode(&asked); err != nil {
			http.Error(w, "This is a Spyglass lens, and the request is not Deck's.", http.StatusBadRequest)
			return
		}
		part, known := map[string]string{"initial": "lens.html", "rerender": "body"}[asked.Action]
		if !known {
			http.Error(w, "This lens answers only the actions initial and rerender.", http.StatusBadRequest)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), pageTimeout)
		defer cancel()
		content := lensPage{Style: template.CSS(style)} // ours, and Deck serves no file of a remote lens
		err := d.inTurn(ctx, func() error {
			found, err := find(ctx, asked.ArtifactSource)
			if err == nil {
				content.Verdict, err = d.inContext(ctx, found)
			}
			return err
		})
		// Any answer must be a page that reports its height, or the frame stays hidden.
		if errors.Is(err, ErrNotForLens) {
			content.Problem = err.Error() + "."
		} else if err != nil {
			d.Log.WithError(err).Warn("Could not show a run in the lens.")
			content.Problem = "ci-triage could not read this run just now. Its log says why."
		}
		var html bytes.Buffer
		if err := page.ExecuteTemplate(&html, part, content); err != nil {
			http.Error(w, "The verdict could not be shown.", http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		_, _ = html.WriteTo(w) // fails only if the visitor has left
	})
}
