package scan

import "iter"

// Bodies yields the text of each line without its prefix, as SplitPrefix would
// give it. A text is valid only until visit returns.
func (b *Block) Bodies() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for _, l := range b.page.lines[b.First-b.before.index-1 : b.Last-b.before.index] {
			if !yield(body(b.page.segment(int(l.segment)))) {
				return
			}
		}
	}
}
