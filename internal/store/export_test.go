package store

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"
)

// ExecOnWriter runs a statement on SQLite's one writing connection.
func (s *Store) ExecOnWriter(statement string) error {
	_, err := s.writers.Exec(statement)
	return err
}

// Fill stores one day's runs, and copies them to each of the days before until
// there are that many. It writes what Record would, but in bulk.
func (s *Store) Fill(ctx context.Context, oneDay iter.Seq[Run], days int64) error {
	err := transact(ctx, s.writers, func(tx session) (err error) {
		change, last := newTotals(), int64(0)
		var indexed []func() error
		for news := range oneDay {
			r := storedRun{recorded: news.Finished}
			r.merge(news)
			if r.job, err = jobID(tx, r.Run); err != nil {
				return err
			}
			if err := s.insertRun(tx, &r); err != nil {
				return err
			}
			if err := insertTests(tx, r, packedTests{}, s.now()); err != nil {
				return err
			}
			for day := int64(1); day < days && r.Verdict != nil; day++ { // a contentless index cannot be copied
				indexed = append(indexed, func() error { return s.indexWords(tx, r.seq+day*last, r.Verdict) })
			}
			change.add(r, 1)
			last = r.seq
		}
		err = change.apply(tx)
		for day := int64(1); day < days; day++ {
			for _, statement := range copyDay {
				shift := fmt.Sprint(day * Day.Milliseconds())
				err = errors.Join(err, tx.exec(strings.NewReplacer("{day}", fmt.Sprint(day), "{shift}", shift, "{last}", fmt.Sprint(last)).Replace(statement)))
			}
		}
		for _, index := range indexed {
			err = errors.Join(err, index())
		}
		return err
	})
	if err == nil && s.batcher == nil {
		_, err = s.writers.ExecContext(ctx, `VACUUM ANALYZE runs, verdicts, findings, failures, jobs, job_days, rule_days, words, run_tests`) // as autovacuum would
	}
	return err
}

var copyDay = []string{
	`INSERT INTO runs SELECT seq + {day} * {last}, '{day}-' || id, job, repo, CASE pull WHEN 0 THEN 0 ELSE pull + {day} * 1000 END,
		author, branch, sha || '{day}', url, started - {shift}, finished - {shift}, recorded - {shift}, at - {shift},
		class, phase, rule, fingerprint, leg, older, newer, verdict_fingerprint, trusted FROM runs WHERE seq <= {last}`,
	`INSERT INTO run_tests SELECT run + {day} * {last}, reported, ran, failed, flaked FROM run_tests WHERE run <= {last}`,
	`INSERT INTO verdicts SELECT run + {day} * {last}, body FROM verdicts WHERE run <= {last}`,
	`INSERT INTO failures SELECT run + {day} * {last}, hash, repo, at - {shift}, CASE pull WHEN 0 THEN 0 ELSE pull + {day} * 1000 END
		FROM failures WHERE run <= {last}`,
	`INSERT INTO findings SELECT run + {day} * {last}, rule, cause, job, at - {shift}, recorded - {shift} FROM findings WHERE run <= {last}`,
	`INSERT INTO job_days SELECT job, day - {day}, runs, failed FROM job_days WHERE day = (SELECT max(day) FROM class_days)`,
	`INSERT INTO rule_days SELECT rule, day - {day}, runs, causes FROM rule_days WHERE day = (SELECT max(day) FROM class_days)`,
	`INSERT INTO class_days SELECT class, day - {day}, runs FROM class_days WHERE day = (SELECT max(day) FROM class_days)`,
}

// CountRows counts the rows of a table.
func (s *Store) CountRows(ctx context.Context, table string) (n int, err error) {
	err = s.read(ctx).row(`SELECT count(*) FROM ` + table).Scan(&n)
	return n, err
}
