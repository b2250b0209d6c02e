package store

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/riverqueue/river/rivermigrate"
)

// Migrations apply in the order of their names, and the schema's version is
// their number. A released one is never edited. A River upgrade that changes
// River's tables needs one too, even if empty, so that older releases refuse it.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

var migrations, _ = fs.Glob(migrationFiles, "migrations/*.sql")

// schemaWithVerdictFingerprints is the first with runs.verdict_fingerprint. A
// read-only store upgrades nothing, so what reports on history must run on
// every released schema.
const schemaWithVerdictFingerprints = 2

// schemaVersion is asked each time, since a server may upgrade the database beside a reader.
func (s *Store) schemaVersion(db session) (version int, err error) {
	var tables int
	if err := db.row(s.hasTable, "ci_triage_migrations").Scan(&tables); err != nil || tables == 0 {
		return 0, err
	}
	if err := db.row(`SELECT coalesce(max(version), 0) FROM ci_triage_migrations`).Scan(&version); err != nil {
		return 0, err
	}
	if version > len(migrations) {
		return 0, refuse("a newer release of ci-triage wrote it (schema %d; this release knows %d); "+
			"run that release, or restore a backup", version, len(migrations))
	}
	return version, nil
}

func (s *Store) checkSchema(ctx context.Context, readOnly bool) error {
	switch version, err := s.schemaVersion(s.read(ctx)); {
	case err != nil || !readOnly:
		return err
	case version == 0:
		return refuse("it holds no ci-triage history")
	}
	return nil
}

// migrateTables applies our migrations. They share one locked transaction, so a
// crash or a second replica never sees half of them.
func (s *Store) migrateTables(ctx context.Context) error {
	return transact(ctx, s.writers, func(tx session) error {
		if err := s.lock(tx, "migrate"); err != nil {
			return err
		}
		version, err := s.schemaVersion(tx)
		if err != nil {
			return err
		}
		for i, name := range migrations[version:] {
			text, err := migrationFiles.ReadFile(name)
			if err != nil {
				return err
			}
			if err = tx.exec(s.types.Replace(string(text))); err == nil && version+i+1 == schemaWithWords {
				err = s.indexEarlier(tx)
			}
			if err != nil {
				return fmt.Errorf("applying %s: %w", name, err)
			}
			err = tx.exec(`INSERT INTO ci_triage_migrations (version, applied) VALUES ($1, $2)`, version+i+1, millis(s.now()))
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// migrate brings the schema up to date.
func (s *Store) migrate(ctx context.Context) error {
	if err := s.migrateTables(ctx); err != nil {
		return err
	}
	return s.migrateRiver(ctx)
}

// migrateRiver applies River's migrations. They cannot share a transaction, so
// a lease keeps other replicas out.
func (s *Store) migrateRiver(ctx context.Context) error {
	migrator, err := rivermigrate.New(s.riverDriver(s.writers), &rivermigrate.Config{Logger: s.riverLog()})
	if err != nil {
		return err
	}
	for {
		applied, err := migrator.ExistingVersions(ctx)
		if err == nil && len(applied) >= len(migrator.AllVersions()) {
			return nil
		}
		// The lease's context is not used. On SQLite a long step holds up the very
		// heartbeat that renews the lease, and would be cancelled at every start.
		err = s.WithLease(ctx, "store/migrate", func(context.Context, *Lease) error {
			_, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
			return err
		})
		if !errors.Is(err, ErrBusy) {
			return err
		}
		time.Sleep(lockRetry)
	}
}
