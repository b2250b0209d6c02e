package rulebook

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"sync"

	"github.com/citriage/ci-triage/internal/quote"
	"github.com/citriage/ci-triage/internal/triage"
	"github.com/citriage/ci-triage/rules"
)

// maxCompiled bounds the memory of compiled rule sets. Repositories with no
// file of their own, or with the same one, share an entry.
const maxCompiled = 16

// A cache keeps the outcome of compiling the most recently used stacks of files.
type cache struct {
	masker quote.Masker

	mu      sync.Mutex
	entries []*entry // the latest used comes last
}

type entry struct {
	sources []rules.Source
	compile func() (Edition, error) // runs once
}

func (c *cache) edition(sources []rules.Source) (Edition, error) {
	return c.entry(sources).compile()
}

func (c *cache) entry(sources []rules.Source) *entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := &entry{sources, sync.OnceValues(func() (Edition, error) { return compile(sources, c.masker) })}
	if i := slices.IndexFunc(c.entries, func(e *entry) bool { return slices.EqualFunc(e.sources, sources, sameSource) }); i >= 0 {
		e = c.entries[i]
		c.entries = slices.Delete(c.entries, i, i+1)
	} else if len(c.entries) == maxCompiled {
		c.entries = slices.Delete(c.entries, 0, 1)
	}
	c.entries = append(c.entries, e)
	return e
}

func sameSource(a, b rules.Source) bool {
	return a.Name == b.Name && a.Repository == b.Repository && bytes.Equal(a.Text, b.Text)
}

func compile(sources []rules.Source, masker quote.Masker) (Edition, error) {
	set, err := rules.LoadWithoutExamples(sources...)
	if err != nil {
		return Edition{}, err
	}
	judge, err := triage.Compile(set, masker)
	own := func(r *rules.Rule) bool { return r.Pack == "" && asksStatus(r.Match) }
	digest := sha256.New()
	for _, s := range sources {
		fmt.Fprintf(digest, "%d %s", len(s.Text), s.Text)
	}
	return Edition{Digest: hex.EncodeToString(digest.Sum(nil)), Judge: judge, Policy: set.Policy, AsksStatus: slices.ContainsFunc(set.Rules, own)}, err
}

func asksStatus(c rules.Condition) bool {
	return c.Status != "" || slices.ContainsFunc(slices.Concat(c.All, c.Any), asksStatus) || c.Not != nil && asksStatus(*c.Not)
}
