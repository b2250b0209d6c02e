package store

import (
	"bytes"
	"cmp"
	"compress/flate"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"time"

	"github.com/citriage/ci-triage/internal/verdict"
)

// meanListLength balances the eight bytes that each list costs every run against
// the new list that one new test costs once.
const meanListLength = 256

// packedTests is a run's tests as they are stored. Most runs of a job have nearly
// the same ones, so they are sorted and cut into lists that runs share. A test's
// own name says whether a list ends with it, so a new test changes only one list.
type packedTests struct {
	ran, failed, flaked []byte           // ids of lists
	lists               map[int64][]byte // JSON, by id; empty if there are no tests
}

func packTests(results []verdict.TestResult) packedTests {
	results = slices.Clone(results)
	slices.SortFunc(results, func(a, b verdict.TestResult) int {
		return cmp.Or(cmp.Compare(a.Suite, b.Suite), cmp.Compare(a.Name, b.Name), cmp.Compare(b.Status, a.Status))
	})
	results = slices.CompactFunc(results, func(a, b verdict.TestResult) bool { return a.TestID == b.TestID })
	lists := map[int64][]byte{}
	pack := func(statuses ...verdict.TestStatus) []byte {
		ids, names := []byte{}, [][2]string{}
		for i, t := range results {
			wanted := slices.Contains(statuses, t.Status)
			if wanted {
				names = append(names, [2]string{t.Suite, t.Name})
			}
			if len(names) > 0 && (i == len(results)-1 || wanted && crc32.ChecksumIEEE([]byte(t.Suite+t.Name))%meanListLength == 0) {
				text, _ := json.Marshal(names) // of strings, so it cannot fail
				id := hashKey(text)
				lists[id], ids, names = text, binary.BigEndian.AppendUint64(ids, uint64(id)), names[:0]
			}
		}
		return ids
	}
	return packedTests{pack(verdict.TestPassed, verdict.TestFlaked, verdict.TestFailed), pack(verdict.TestFailed), pack(verdict.TestFlaked), lists}
}

// resultsOfLog returns what is known of the tests of a run that has no report.
func resultsOfLog(v *verdict.Verdict) (results []verdict.TestResult) {
	for _, test := range failedTests(v) {
		results = append(results, verdict.TestResult{TestID: test, Status: verdict.TestFailed})
	}
	return results
}

// insertTests writes a run's tests. What a report listed is replaced only by another report.
func insertTests(tx session, r storedRun, tests packedTests, now time.Time) error {
	reported := len(tests.lists) > 0
	if !reported && r.Verdict == nil {
		return nil
	} else if !reported {
		tests = packTests(resultsOfLog(r.Verdict))
	}
	if err := insertLists(tx, tests.lists, millis(now.Truncate(Day))); err != nil {
		return err
	}
	return tx.exec(`INSERT INTO run_tests (run, reported, ran, failed, flaked) VALUES ($1, $2, $3, $4, $5) ON CONFLICT (run)
		DO UPDATE SET reported = 1, ran = excluded.ran, failed = excluded.failed, flaked = excluded.flaked WHERE excluded.reported = 1`,
		r.seq, bit(reported), tests.ran, tests.failed, tests.flaked)
}

// insertLists writes the lists that no run has named today.
func insertLists(tx session, lists map[int64][]byte, today int64) error {
	if len(lists) == 0 {
		return nil
	}
	ids := slices.Sorted(maps.Keys(lists)) // so that two transactions never wait for each other's rows
	p := params{today}
	query := `SELECT id FROM test_lists WHERE used >= $1 AND id IN ` + list(&p, ids)
	fresh, err := collect(tx, column[int64], query, p...)
	if err != nil {
		return err
	}
	var deflater *flate.Writer
	for _, id := range slices.DeleteFunc(ids, func(id int64) bool { return slices.Contains(fresh, id) }) {
		var body bytes.Buffer
		if deflater == nil {
			deflater, _ = flate.NewWriter(nil, flate.DefaultCompression) // fails only for a bad level
		}
		deflater.Reset(&body)
		_, _ = deflater.Write(lists[id]) // to memory
		_ = deflater.Close()
		err := tx.exec(`INSERT INTO test_lists (id, used, body) VALUES ($1, $2, $3) ON CONFLICT (id) DO UPDATE SET used = excluded.used`, id, today, body.Bytes())
		if err != nil {
			return err
		}
	}
	return nil
}

// listIDs is the inverse of what packTests does to ids.
func listIDs(packed []byte) (ids []int64) {
	for id := range slices.Chunk(packed[:len(packed)/8*8], 8) {
		ids = append(ids, int64(binary.BigEndian.Uint64(id)))
	}
	return ids
}

// readList returns the tests of a list, or none if it has just been pruned.
func readList(db session, id int64) ([]verdict.TestID, error) {
	var body []byte
	if err := db.row(`SELECT (SELECT body FROM test_lists WHERE id = $1)`, id).Scan(&body); err != nil || body == nil {
		return nil, err
	}
	var names [][2]string
	if err := json.NewDecoder(flate.NewReader(bytes.NewReader(body))).Decode(&names); err != nil {
		return nil, fmt.Errorf("reading a list of tests: %w", err)
	}
	tests := make([]verdict.TestID, len(names))
	for i, name := range names {
		tests[i] = verdict.TestID{Suite: name[0], Name: name[1]}
	}
	return tests, nil
}
