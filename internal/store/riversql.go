package store

// These are our only statements on River's tables, for the two things that its
// API cannot do. Look at them again when River is upgraded.

import (
	"database/sql"
	"time"

	"github.com/riverqueue/river/rivertype"
)

// requeue makes a running job available, unless it has been handed out again
// since it was read. River's API leaves running jobs alone. Its rescuer goes by
// age, so it would have to wait longer than the longest task.
func requeue(tx session, job *rivertype.JobRow) error {
	return tx.exec(`UPDATE river_job SET state = 'available' WHERE id = $1 AND attempt = $2 AND state = 'running'`, job.ID, job.Attempt)
}

// eachUnfinishedJob is for counting. River's API has no count, and listing would
// load every payload of a backlog at each scrape.
func eachUnfinishedJob(db session, visit func(id int64, running bool, due time.Time)) error {
	return db.each(`SELECT id, state = 'running', scheduled_at, metadata ->> 'due' FROM river_job
		WHERE state IN ('available', 'pending', 'retryable', 'running', 'scheduled')`, nil, func(rows *sql.Rows) error {
		var (
			id      int64
			running bool
			due     time.Time
			label   []byte
		)
		err := rows.Scan(&id, &running, &due, &label)
		if err == nil && label != nil {
			err = due.UnmarshalText(label)
		}
		visit(id, running, due)
		return err
	})
}
