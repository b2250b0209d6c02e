package store

// River hands out jobs oldest first, and knows nothing of groups. A job whose
// group has its share of the workers snoozes, and is woken when its turn comes.
// So each task of a backlog is put off once, and is then out of others' way.

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/riverqueue/river/rivertype"
)

// lineSnooze is when a job in line comes back by itself, should nobody wake it.
const lineSnooze = 5 * time.Minute

// shares divides one process's workers among the groups that have work.
type shares struct {
	workers int

	mu     sync.Mutex
	groups map[string]*group
}

type group struct {
	running int
	line    []attempt // that were turned away, oldest job first
}

// room is how many more tasks a group may start. The workers are divided as if
// one more group were busy, which leaves some for a newcomer however long the
// running tasks take.
func (s *shares) room(g *group) int {
	return max(0, max(1, s.workers/(len(s.groups)+1))-g.running)
}

func (g *group) place(job int64) (int, bool) {
	return slices.BinarySearchFunc(g.line, job, func(a attempt, job int64) int { return cmp.Compare(a.job, job) })
}

// enter reports whether a task may start, and otherwise puts it in line. One
// that starts must leave.
func (s *shares) enter(name string, a attempt) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	g := s.groups[name]
	if g == nil {
		g = &group{}
		s.groups[name] = g
	}
	ahead, inLine := g.place(a.job)
	if inLine {
		g.line = slices.Delete(g.line, ahead, ahead+1)
	}
	if ahead >= s.room(g) {
		g.line = slices.Insert(g.line, ahead, a)
		return false
	}
	g.running++
	return true
}

func (s *shares) leave(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.groups[name].running--
	s.forgetIfIdle(name)
}

func (s *shares) forgetIfIdle(name string) {
	if g := s.groups[name]; g.running == 0 && len(g.line) == 0 {
		delete(s.groups, name)
	}
}

// next returns those whose turn has come, with their groups. They stay in line
// until they enter or are dropped, which keeps their places free.
func (s *shares) next() map[attempt]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := map[attempt]string{}
	for name, g := range s.groups {
		for _, a := range g.line[:min(len(g.line), s.room(g))] {
			next[a] = name
		}
	}
	return next
}

// drop takes an attempt out of line, if it is still there.
func (s *shares) drop(name string, a attempt) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if g := s.groups[name]; g != nil {
		if i, found := g.place(a.job); found && g.line[i] == a {
			g.line = slices.Delete(g.line, i, i+1)
			s.forgetIfIdle(name)
		}
	}
}

// wakeNextInLine wakes the jobs whose turn has come, and drops from the lines
// those that another replica has taken.
func (w *worker) wakeNextInLine(ctx context.Context) error {
	next := w.shares.next()
	var ids []int64
	for a := range next {
		ids = append(ids, a.job)
	}
	err := w.store.wake(ctx, ids, func(job *rivertype.JobRow) bool {
		_, ours := next[lastAttempt(job)]
		delete(next, lastAttempt(job))
		return ours
	})
	if err != nil {
		return err
	}
	for a, name := range next {
		w.shares.drop(name, a)
	}
	return nil
}
