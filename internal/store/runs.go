package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// A Run is what history keeps of one execution of a job.
type Run struct {
	ID         string // the same by whichever way the run arrives
	Repository string // owner/name, or empty; it is stored in lower case
	// Job is empty for a passed Actions workflow whose jobs were not listed,
	// which counts as a pass of each job of Workflow.
	Job      string
	Workflow string // on Actions only
	Pull     int    // 0 for a run on a branch or a schedule
	Author   string // of the pull request
	// Trusted says that the pull request is no stranger's: its branch is in the
	// repository, or its author can write there.
	Trusted bool
	Branch  string // the branch that was built; for a pull request, its base
	Commit  string
	URL     string

	Started, Finished time.Time // zero if unknown
	Result            run.Result
	Verdict           *verdict.Verdict // nil for a pass
	// Tests is what the run's reports list. Left nil, it is the verdict's Results.
	// Record takes it, and only TestRecords gives it back.
	Tests []verdict.TestResult
	// CaughtUp says that the run is old news. It counts as recorded when it ended,
	// or a batch of them would look like an outage.
	CaughtUp bool

	// The store derives these.
	At          time.Time // Finished, else Started, else when it was first recorded
	Fingerprint string    // of the verdict's cause; empty if there is none
}

// Class returns the run's class. A failure that was never judged is unknown.
func (r Run) Class() rules.Class {
	switch {
	case r.Result == run.Passed:
		return rules.None
	case r.Verdict == nil || r.Verdict.Class == "" || r.Verdict.Class == rules.None:
		return rules.Unknown
	}
	return r.Verdict.Class
}

// A Scope is the repositories whose history a query may see. The zero Scope
// sees nothing.
type Scope struct {
	all          bool
	repositories []string
}

// Everywhere is the scope of the operator.
var Everywhere = Scope{all: true}

// In returns the scope of some repositories. "" stands for runs that have none.
func In(repositories ...string) Scope {
	var scope Scope
	for _, name := range repositories {
		scope.repositories = append(scope.repositories, strings.ToLower(name))
	}
	return scope
}

// Only returns the one repository of a scope that has just one.
func (sc Scope) Only() string { return strings.Join(sc.repositories, "") }

// Has reports whether a repository is in the scope.
func (sc Scope) Has(repository string) bool {
	return sc.all || slices.Contains(sc.repositories, strings.ToLower(repository))
}

// holds returns the condition that column names a repository in the scope.
func (sc Scope) holds(p *params, column string) string {
	if sc.all {
		return "TRUE"
	}
	return column + " IN " + list(p, sc.repositories)
}

// A storedRun is a Run with its place in the database.
type storedRun struct {
	Run
	seq, job int64
	recorded time.Time
}

// loadRuns returns the runs whose seq a subquery selects, newest first.
func loadRuns(db session, subquery string, args ...any) ([]storedRun, error) {
	var all []storedRun
	err := db.each(`SELECT r.seq, r.job, r.recorded, r.id, r.repo, j.name, j.workflow, r.pull, r.author, r.branch, r.sha,
			r.url, r.started, r.finished, r.at, r.fingerprint, r.class, v.body
		FROM runs r JOIN jobs j ON j.id = r.job LEFT JOIN verdicts v ON v.run = r.seq
		WHERE r.seq IN (`+subquery+`) ORDER BY r.at DESC, r.seq DESC`, args, func(rows *sql.Rows) error {
		r := storedRun{Run: Run{Result: run.Failed}}
		var class rules.Class
		var verdict []byte
		err := rows.Scan(&r.seq, &r.job, instant{&r.recorded}, &r.ID, &r.Repository, &r.Job, &r.Workflow, &r.Pull, &r.Author,
			&r.Branch, &r.Commit, &r.URL, instant{&r.Started}, instant{&r.Finished}, instant{&r.At}, &r.Fingerprint, &class, &verdict)
		if err != nil {
			return err
		}
		if class == rules.None {
			r.Result = run.Passed
		}
		if verdict != nil {
			if err := json.Unmarshal(verdict, &r.Verdict); err != nil {
				return fmt.Errorf("reading the verdict of %s: %w", r.ID, err)
			}
		}
		all = append(all, r)
		return nil
	})
	return all, err
}

func (s *Store) runs(ctx context.Context, subquery string, args ...any) ([]Run, error) {
	stored, err := loadRuns(s.read(ctx), subquery, args...)
	all := make([]Run, len(stored))
	for i, r := range stored {
		all[i] = r.Run
	}
	return all, wrap("reading runs", err)
}

// Run returns the run with an ID, or ErrNotFound.
func (s *Store) Run(ctx context.Context, id string) (Run, error) {
	found, err := s.runs(ctx, `SELECT seq FROM runs WHERE id = $1`, id)
	switch {
	case err != nil:
		return Run{}, err
	case len(found) == 0:
		return Run{}, ErrNotFound
	}
	return found[0], nil
}

// RecentRuns returns the last runs of the jobs with a name, newest first.
func (s *Store) RecentRuns(ctx context.Context, scope Scope, job string, limit int) ([]Run, error) {
	var p params
	query := `SELECT seq FROM runs WHERE job IN (SELECT id FROM jobs WHERE name = ` + p.add(job) +
		` AND ` + scope.holds(&p, "repo") + `) ORDER BY at DESC LIMIT ` + p.add(limit)
	return s.runs(ctx, query, p...)
}

// PullsFailedOn returns the pull requests that have a failed run on a commit.
func (s *Store) PullsFailedOn(ctx context.Context, repository, commit string) ([]int, error) {
	pulls, err := collect(s.read(ctx), column[int], `SELECT DISTINCT pull FROM runs
		WHERE sha = $1 AND repo = $2 AND pull <> 0 AND class <> 'none' ORDER BY pull`, commit, strings.ToLower(repository))
	return pulls, wrap("finding pull requests by commit", err)
}

// Repositories returns those for which a run was recorded since a time, to the
// nearest hour, spelled as Record was given them.
func (s *Store) Repositories(ctx context.Context, since time.Time) ([]string, error) {
	names, err := collect(s.read(ctx), column[string], `SELECT spelling FROM repositories WHERE seen >= $1 ORDER BY repo`,
		millis(since.Truncate(time.Hour)))
	return names, wrap("listing repositories", err)
}

// SavePath notes where on this machine a run's artifacts are.
func (s *Store) SavePath(ctx context.Context, runID, path string) error {
	return s.SaveDocument(ctx, "path/"+runID, []byte(path))
}

// Path returns what SavePath was given, or "".
func (s *Store) Path(ctx context.Context, runID string) (string, error) {
	path, err := s.Document(ctx, "path/"+runID)
	return string(path), err
}
