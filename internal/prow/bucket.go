package prow

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"cloud.google.com/go/storage"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"gocloud.dev/blob"
	"golang.org/x/oauth2"
	"google.golang.org/api/googleapi"

	"github.com/citriage/ci-triage/internal/run"
)

const (
	// stallTimeout is how long a bucket may send nothing. A slow download is fine.
	stallTimeout = 15 * time.Second
	pageSize     = 1000 // the most that either service returns
)

// A bucket lists and reads objects, with stalls timed out and errors classified.
type bucket struct {
	blob  *blob.Bucket
	name  string // with its scheme
	stall time.Duration
}

// A query asks for the keys below a prefix.
type query struct {
	prefix  string
	shallow bool   // stop at the next slash, which ends the key of a folder
	from    string // if set, earlier keys may be left out
	limit   int
}

func (q query) narrow(as func(any) bool) error {
	var gcs *storage.Query
	var aws *s3.ListObjectsV2Input
	switch {
	case as(&gcs):
		gcs.StartOffset = q.from
		return gcs.SetAttrSelection([]string{"Name"})
	case as(&aws) && q.from != "":
		aws.StartAfter = &q.from
	}
	return nil
}

// list returns the keys that q asks for. With an error it returns those found until then.
func (b *bucket) list(ctx context.Context, q query) ([]string, error) {
	options := &blob.ListOptions{Prefix: q.prefix, BeforeList: q.narrow}
	if q.shallow {
		options.Delimiter = "/"
	}
	var keys []string
	for token := blob.FirstPageToken; len(token) > 0; {
		c := b.begin(ctx, "listing", q.prefix)
		page, next, err := b.blob.ListPage(c.ctx, token, pageSize, options)
		err = c.explain(err)
		c.end()
		if err != nil {
			return keys, err
		}
		for _, object := range page {
			if len(keys) >= q.limit {
				return keys, fmt.Errorf("%s: more than %d objects", c.what, run.MaxEntries)
			}
			keys = append(keys, object.Key)
		}
		token = next
	}
	return keys, nil
}

// open returns an object's bytes as stored.
func (b *bucket) open(ctx context.Context, key string) (io.ReadCloser, error) {
	c := b.begin(ctx, "reading", key)
	body, err := b.blob.NewReader(c.ctx, key, &blob.ReaderOptions{BeforeRead: keepCompressed})
	c.watchdog.Stop()
	if err != nil {
		defer c.end()
		return nil, c.explain(err)
	}
	return &download{call: c, body: body}, nil
}

// keepCompressed stops GCS from unpacking a gzip-encoded object on the way,
// which would send ten times the bytes.
func keepCompressed(as func(any) bool) error {
	var object **storage.ObjectHandle
	if as(&object) {
		*object = (*object).ReadCompressed(true)
	}
	return nil
}

type download struct {
	*call
	body io.ReadCloser
}

// Read times the bucket only while we wait for it, not while our caller is busy.
func (d *download) Read(p []byte) (int, error) {
	d.watchdog.Reset(d.stall)
	n, err := d.body.Read(p)
	d.watchdog.Stop()
	if err == io.EOF {
		return n, err
	}
	return n, d.explain(err)
}

func (d *download) Close() error {
	defer d.end()
	return d.body.Close()
}

// A call is one page of a listing or one download, however many requests that takes.
type call struct {
	what     string
	parent   context.Context
	ctx      context.Context // also ends when the watchdog fires
	cancel   context.CancelFunc
	stall    time.Duration
	watchdog *time.Timer
	requests atomic.Int32
}

// callKey finds the call in a request's context.
type callKey struct{}

func (b *bucket) begin(ctx context.Context, verb, key string) *call {
	c := &call{what: verb + " " + b.name + "/" + key, parent: ctx, stall: b.stall}
	c.ctx, c.cancel = context.WithCancel(context.WithValue(ctx, callKey{}, c))
	c.watchdog = time.AfterFunc(b.stall, c.cancel)
	return c
}

func (c *call) end() {
	c.watchdog.Stop()
	c.cancel()
}

// explain turns an SDK's error into one that callers can act on and people can read.
func (c *call) explain(err error) error {
	if err == nil {
		return nil
	}
	switch status := httpStatus(err); {
	case c.parent.Err() != nil:
		return fmt.Errorf("%s: %w", c.what, c.parent.Err())
	case c.ctx.Err() != nil:
		return fmt.Errorf("%s: %w: no answer for %s", c.what, run.ErrUnavailable, c.stall)
	case status == http.StatusNotFound:
		return fmt.Errorf("%s: %w", c.what, fs.ErrNotExist)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return fmt.Errorf("%s: %w (HTTP %d)", c.what, fs.ErrPermission, status)
	case status == http.StatusMovedPermanently:
		return fmt.Errorf("%s: the bucket is in another region; set AWS_REGION", c.what)
	case status == http.StatusRequestTimeout, status == http.StatusTooManyRequests, status >= http.StatusInternalServerError:
		return fmt.Errorf("%s: %w: HTTP %d", c.what, run.ErrUnavailable, status)
	case status >= http.StatusBadRequest:
		return fmt.Errorf("%s: refused with HTTP %d", c.what, status)
	}
	// The cause is not wrapped: an unexpected EOF from the network must not pass
	// for the end of a truncated file.
	return fmt.Errorf("%s: %w: %s", c.what, run.ErrUnavailable, rootCause(err).Error())
}

// httpStatus returns the status of the reply behind an error, or 0 if there was none.
func httpStatus(err error) int {
	var (
		gcs    *googleapi.Error
		aws    interface{ HTTPStatusCode() int }
		signIn *oauth2.RetrieveError
	)
	switch {
	case errors.Is(err, storage.ErrObjectNotExist), errors.Is(err, storage.ErrBucketNotExist):
		return http.StatusNotFound
	case errors.As(err, &gcs):
		return gcs.Code
	case errors.As(err, &aws):
		return aws.HTTPStatusCode()
	case errors.As(err, &signIn) && signIn.Response != nil && signIn.Response.StatusCode < http.StatusInternalServerError:
		return http.StatusUnauthorized
	}
	return 0
}

// rootCause strips the SDKs' layers, which repeat the address several times.
func rootCause(err error) error {
	if network, ok := errors.AsType[*net.OpError](err); ok {
		return network
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
