package store

import (
	"database/sql"
	"regexp"
	"strings"
)

// trigger matches the words by which Prow's conventions tell a presubmit from
// the same job on a branch: pull-ci-app-unit and branch-ci-app-unit.
var trigger = regexp.MustCompile(`^(pull|pre|presubmit|post|postsubmit|branch|periodic|ci)-|-(presubmit|postsubmit|periodic)$`)

// twins are the jobs that are one but for what starts them.
type twins struct {
	ids      []int64
	workflow int64 // the job that stands for passes of the whole workflow; 0 if there is none
}

func findTwins(db session, r Run) (twins, error) {
	var found twins
	stem := trigger.ReplaceAllString(storableName(r.Job), "")
	err := db.each(`SELECT id, name FROM jobs WHERE repo = $1 AND workflow = $2`, []any{r.Repository, r.Workflow}, func(rows *sql.Rows) error {
		var id int64
		var name string
		err := rows.Scan(&id, &name)
		if name == "" {
			found.workflow = id
		} else if strings.Contains(name, stem) && trigger.ReplaceAllString(name, "") == stem {
			found.ids = append(found.ids, id)
		}
		return err
	})
	return found, err
}
