package scan

import (
	"encoding/binary"
	"math"
	"sync"
	"sync/atomic"
	"unicode/utf8"
)

const (
	// maxStateBytes bounds the states that all DFAs of one Matcher hold.
	maxStateBytes = 16 << 20
	// A DFA has a share of that, so that endless states in one leave room for others.
	shareBytes, shareBytesPerMember = 256 << 10, 32 << 10
	// maxSimulatedBytes is how much text goes without a DFA before all start afresh,
	// since their states may be those of an old log. Learning costs far less than this.
	maxSimulatedBytes = 16 << 20
)

// A dfa matches lines with one table lookup for each rune. It builds its states as
// lines need them, and all goroutines share them. When there is no room for more, a
// line that leaves the known states is finished by the NFA: slower, but still linear.
type dfa struct {
	*program
	columnOf [256]int32 // for each byte; see table
	share    int
	memory   *stateMemory
	table    atomic.Pointer[table]

	mu      sync.Mutex // guards the rest, and the growth of tables
	scratch state
	alike   []uint32
}

// A table holds transitions. Its slices do not change, but for the filling in
// of what was unknown; a table that is full is replaced by a larger copy.
type table struct {
	// next has a row for each state, a column for each class, and a last column, of
	// zeros, for the bytes that are not ASCII. An entry is the start of a row; or, once
	// the matches are known, a state's index plus final; or 0 if it has yet to be worked out.
	next   []atomic.Int32
	states []knownState // the first is unused; see deadRow and startRow for the next two
	rows   map[string]int32
	bytes  atomic.Int64
}

// final makes an entry negative, even with a column added.
const final = math.MinInt32

type knownState struct {
	key     string // a state, packed
	matched []int
}

// stateMemory accounts for the tables of a Matcher.
type stateMemory struct {
	bytes, simulated atomic.Int64

	mu    sync.Mutex
	users []*dfa
}

// noteSimulated counts text that a DFA had no states for, and in time drops every table.
func (m *stateMemory) noteSimulated(bytes int) {
	if m.simulated.Add(int64(bytes)) < maxSimulatedBytes {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, user := range m.users {
		user.table.Store(nil)
	}
	m.bytes.Store(0)
	m.simulated.Store(0)
}

func newDFA(members []alternative, memory *stateMemory) *dfa {
	d := &dfa{program: newProgram(members), share: shareBytes + shareBytesPerMember*len(members), memory: memory}
	d.scratch = d.newState()
	for c := range d.columnOf {
		if d.columnOf[c] = int32(d.columns() - 1); c < utf8.RuneSelf {
			d.columnOf[c] = int32(d.ascii[c])
		}
	}
	d.columnOf['\n'] = int32(d.endClass())
	memory.mu.Lock()
	defer memory.mu.Unlock()
	memory.users = append(memory.users, d)
	return d
}

func (d *dfa) columns() int { return d.endClass() + 2 }

// deadRow is the state of a line that cannot match.
func (d *dfa) deadRow() int32  { return int32(d.columns()) }
func (d *dfa) startRow() int32 { return int32(2 * d.columns()) }

func (d *dfa) newState() state { return state{threads: make(bitset, len(d.starts))} }

// run returns the patterns that match a line. The caller must not change them.
func (d *dfa) run(text []byte, cut cuts) []int {
	t, row := d.table.Load(), d.startRow()
	if t == nil || cut.start {
		t, row, text = d.start(text, cut)
	}
	for {
		next, dead, i := t.next, d.deadRow(), 0
		for i < len(text) {
			to := next[row+d.columnOf[text[i]]].Load()
			if to <= dead {
				break
			}
			// Most bytes leave the state as it is. In this loop, none waits for the one before.
			for i++; to == row && i < len(text) && next[row+d.columnOf[text[i]]].Load() == row; {
				i++
			}
			row = to
		}

		text = text[i:]
		class, size := d.endClass(), 0
		if len(text) > 0 {
			class, size = d.firstClass(text)
		} else if cut.end {
			return t.states[int(row)/d.columns()].matched
		}
		to := next[int(row)+class].Load()
		if to == 0 {
			from := t.states[int(row)/d.columns()]
			if t.bytes.Load() > int64(d.share) || d.memory.bytes.Load() > maxStateBytes {
				d.memory.noteSimulated(len(text))
				s := d.newState()
				s.unpack(from.key)
				return d.simulate(&s, text, cut)
			}
			t, to = d.learn(from, class)
		}
		switch {
		case to == dead:
			return nil
		case to < 0:
			return t.states[to-final].matched
		}
		row, text = to, text[size:]
	}
}

// start returns the table and row for a line, and what is left of it to run.
func (d *dfa) start(text []byte, cut cuts) (*table, int32, []byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	t := d.current()
	if !cut.start {
		return t, d.startRow(), text
	}
	r, size := utf8.DecodeRune(text) // it only tells whether a word goes on
	t, row := d.intern(t, knownState{key: (&state{last: d.standIn(r)}).pack()})
	return t, row, text[size:]
}

// learn works out a transition, for a class and for all that the state cannot tell from it.
// It returns the entry, and the table to which that refers.
func (d *dfa) learn(from knownState, class int) (*table, int32) {
	d.mu.Lock()
	defer d.mu.Unlock()
	t, fromRow := d.intern(d.current(), from)
	s := &d.scratch
	s.unpack(from.key)
	d.followEmpty(s, class)
	d.alike = d.appendAlike(d.alike[:0], s, class)
	d.take(s, class)
	matched, entry := d.matched(s), d.deadRow()
	last := class == d.endClass() || d.settled(s)
	if !last || len(matched) > 0 {
		if t, entry = d.intern(t, knownState{s.pack(), matched}); last {
			entry = final + entry/int32(d.columns())
		}
	}
	for _, class := range d.alike {
		t.next[fromRow+int32(class)].Store(entry)
	}
	return t, entry
}

// current returns the table, which it makes if there is none.
func (d *dfa) current() *table {
	t := d.table.Load()
	if t == nil {
		t, _ = d.intern(&table{rows: map[string]int32{}}, knownState{})
		for column := range d.columns() {
			t.next[int(d.deadRow())+column].Store(d.deadRow())
		}
		t, _ = d.intern(t, knownState{key: (&state{threads: d.starts, last: lineStart}).pack()})
		d.table.Store(t)
	}
	return t
}

// intern returns the row of a state, and t or its larger copy.
func (d *dfa) intern(t *table, s knownState) (*table, int32) {
	if row, ok := t.rows[s.key]; ok {
		return t, row
	}
	const overhead = 40 // of a map entry, or of a state
	n, bytes := len(t.rows)+1, overhead+len(s.key)+8*cap(s.matched)
	old := t
	if n >= len(t.states) {
		size := max(16, 2*n)
		t = &table{next: make([]atomic.Int32, size*d.columns()), states: make([]knownState, size), rows: old.rows}
		copy(t.states, old.states)
		// Only the holder of mu writes. Fresh memory that is read before it is written faults twice.
		clear(t.next[copy(t.next, old.next):])
		t.bytes.Store(old.bytes.Load())
		bytes += (size - len(old.states)) * (4*d.columns() + overhead)
	}
	t.states[n], t.rows[s.key] = s, int32(n*d.columns())
	if old != t {
		d.table.CompareAndSwap(old, t) // unless it has been dropped meanwhile
	}
	t.bytes.Add(int64(bytes))
	d.memory.bytes.Add(int64(bytes))
	return t, int32(n * d.columns())
}

// pack lists the words that have threads, each after its index.
func (s *state) pack() string {
	key := append(make([]byte, 0, 256), s.last)
	for i, word := range s.threads {
		if word != 0 {
			key = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint32(key, uint32(i)), word)
		}
	}
	return string(key)
}

func (s *state) unpack(key string) {
	clear(s.threads)
	s.last = key[0]
	for rest := []byte(key[1:]); len(rest) > 0; rest = rest[12:] {
		s.threads[binary.LittleEndian.Uint32(rest)] = binary.LittleEndian.Uint64(rest[4:])
	}
}
