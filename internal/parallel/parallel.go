// Package parallel runs the independent parts of one analysis side by side.
package parallel

import (
	"fmt"

	"golang.org/x/sync/errgroup"
)

// limit is how many tasks run at once, and so how many files are open.
const limit = 6

// Run returns the first error of some tasks, once all have ended. A panic is an
// error too, so that a fault of ours on one run cannot bring the server down.
func Run(tasks ...func() error) error {
	var g errgroup.Group
	g.SetLimit(limit)
	for _, task := range tasks {
		g.Go(func() (err error) {
			defer func() {
				if p := recover(); p != nil {
					err = fmt.Errorf("internal error: %v", p)
				}
			}()
			return task()
		})
	}
	return g.Wait()
}
