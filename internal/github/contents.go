package github

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	gogithub "github.com/google/go-github/v50/github"
)

// maxCachedBytes bounds the files kept for conditional requests.
const maxCachedBytes = 16 << 20

// File returns a file of the repository at ref, or on the default branch if ref
// is empty. It always asks, but an unchanged file costs nothing from the rate
// limit. It fails with [ErrNotFound], or with [ErrTooLarge] over limit bytes.
func (r *Repo) File(ctx context.Context, path, ref string, limit int) ([]byte, error) {
	q := get("/contents/{path}", path)
	if ref != "" {
		q = get("/contents/{path}?ref={ref}", path, ref)
	}
	key := q.in(r.name).path
	file := r.client.files.get(key)
	q.etag = file.etag
	var reply json.RawMessage
	header, err := r.do(ctx, q, &reply)
	switch _, unchanged := errors.AsType[*notModified](err); {
	case unchanged:
	case err != nil:
		return nil, err
	default:
		if file.text, err = r.content(ctx, q, reply, limit); err != nil {
			return nil, fmt.Errorf("reading %s: %w", path, err)
		}
		file.etag = header.Get("ETag")
		r.client.files.put(key, file)
	}
	if len(file.text) > limit {
		return nil, fmt.Errorf("reading %s: %w", path, tooLarge(len(file.text), limit))
	}
	return []byte(file.text), nil
}

// content returns the text of the file that reply describes.
func (r *Repo) content(ctx context.Context, q request, reply json.RawMessage, limit int) (string, error) {
	var file gogithub.RepositoryContent
	if json.Unmarshal(reply, &file) != nil || file.Content == nil {
		return "", fmt.Errorf("it is not a regular file: %w", ErrRefused)
	}
	if file.GetSize() > limit {
		return "", tooLarge(file.GetSize(), limit)
	}
	if file.GetEncoding() != "none" {
		return file.GetContent()
	}
	// GitHub leaves the content out above 1 MB.
	var data []byte
	q.etag, q.raw = "", true
	_, err := r.do(ctx, q, &data)
	return string(data), err
}

func tooLarge[N int | int64](size, limit N) error {
	return fmt.Errorf("%w: %d bytes, and the limit is %d", ErrTooLarge, size, limit)
}

type cachedFile struct{ etag, text string }

// A fileCache starts afresh when it is full, which few repositories' worth of
// rule and OWNERS files ever make it.
type fileCache struct {
	mu    sync.Mutex
	files map[string]cachedFile
	bytes int
}

func (c *fileCache) get(key string) cachedFile {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.files[key]
}

func (c *fileCache) put(key string, file cachedFile) {
	c.mu.Lock()
	defer c.mu.Unlock()
	size := len(key) + len(file.etag) + len(file.text)
	if c.files == nil || c.bytes+size > maxCachedBytes {
		c.files, c.bytes = map[string]cachedFile{}, 0
	}
	c.files[key] = file
	c.bytes += size
}
