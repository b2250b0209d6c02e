package scan

import (
	"encoding/binary"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

// maxStateBytes bounds the states that all DFAs of one Matcher hold. Past it
// they start afresh, so a pattern with endless states costs time, not memory.
const maxStateBytes = 16 << 20

// A dfa matches lines with one table lookup for each rune. It builds its states
// as lines need them, and all goroutines share them.
type dfa struct {
	program
	memory *stateMemory
	table  atomic.Pointer[table]

	mu   sync.Mutex // guards seen, and the growth of tables
	seen []bool
}

// A table holds transitions. Its slices do not change, but for the filling in
// of what was unknown; a table that is full is replaced by a larger copy.
type table struct {
	// next has a row for each state and a column for each class. An entry is the
	// start of a row; or, once the outcome is known, a state's index negated; or 0
	// if it has yet to be worked out.
	next   []atomic.Int32
	states []state // the first is unused, and the second is the start
	rows   map[string]int32
}

// stateMemory accounts for the tables of a Matcher.
type stateMemory struct {
	mu    sync.Mutex
	bytes int
	users []*dfa
}

// charge notes new memory, and drops every table if there is too much.
func (m *stateMemory) charge(bytes int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.bytes += bytes; m.bytes > maxStateBytes {
		for _, user := range m.users {
			user.table.Store(nil)
		}
		m.bytes = 0
	}
}

func newDFA(p program, memory *stateMemory) *dfa {
	p.classify()
	d := &dfa{program: p, memory: memory, seen: make([]bool, len(p.insts))}
	memory.mu.Lock()
	defer memory.mu.Unlock()
	memory.users = append(memory.users, d)
	return d
}

func (d *dfa) columns() int { return d.endClass() + 1 }

// run returns the patterns that match a line.
func (d *dfa) run(text []byte, cut cuts) patternSet {
	t := d.table.Load()
	if t == nil {
		d.mu.Lock()
		t = d.current()
		d.mu.Unlock()
	}
	next, row := t.next, int32(d.columns())
	if cut.start { // the first rune only tells whether a word goes on
		r, size := utf8.DecodeRune(text)
		d.mu.Lock()
		t, row = d.intern(d.current(), state{last: d.standIn(r)})
		d.mu.Unlock()
		next, text = t.next, text[size:]
	}
	for i := 0; row > 0; i++ {
		var class int
		switch {
		case i == len(text) && cut.end:
			return t.states[int(row)/d.columns()].matched
		case i == len(text):
			class = d.endClass()
		case text[i] < utf8.RuneSelf:
			class = int(d.ascii[text[i]])
		default:
			r, size := utf8.DecodeRune(text[i:])
			class, i = d.class(r), i+size-1
		}
		to := next[int(row)+class].Load()
		if to == 0 {
			t, to = d.learn(t, int(row), class)
			next = t.next
		}
		row = to
	}
	return t.states[-row].matched
}

// learn works out a transition from a row of t. It returns the entry, and the
// table to which that refers.
func (d *dfa) learn(t *table, row, class int) (*table, int32) {
	d.mu.Lock()
	defer d.mu.Unlock()
	from := t.states[row/d.columns()]
	to := d.step(from, class, d.seen)
	t, fromRow := d.intern(d.current(), from)
	t, entry := d.intern(t, to)
	if class == d.endClass() || d.settled(to) {
		entry /= -int32(d.columns())
	}
	t.next[int(fromRow)+class].Store(entry)
	return t, entry
}

// current returns the table, which it makes if there is none.
func (d *dfa) current() *table {
	t := d.table.Load()
	if t == nil {
		t, _ = d.intern(&table{rows: map[string]int32{}}, state{threads: d.starts, last: -1})
		d.table.Store(t)
	}
	return t
}

// intern returns the row of a state, and t or its larger copy.
func (d *dfa) intern(t *table, s state) (*table, int32) {
	key := binary.AppendUvarint([]byte{byte(s.last)}, uint64(s.matched))
	for _, pc := range s.threads {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	if row, ok := t.rows[string(key)]; ok {
		return t, row
	}

	const overhead = 64 // of a map entry, or of a state
	n, bytes := len(t.rows)+1, overhead+len(key)+4*cap(s.threads)
	old := t
	if n >= len(t.states) {
		size := max(8, 2*n)
		larger := &table{next: make([]atomic.Int32, size*d.columns()), states: make([]state, size), rows: t.rows}
		copy(larger.states, t.states)
		for i := range t.next {
			larger.next[i].Store(t.next[i].Load())
		}
		bytes += (size - len(t.states)) * (4*d.columns() + overhead)
		t = larger
	}
	t.states[n], t.rows[string(key)] = s, int32(n*d.columns())
	if old != t {
		d.table.CompareAndSwap(old, t) // unless it has been dropped meanwhile
	}
	d.memory.charge(bytes)
	return t, int32(n * d.columns())
}
