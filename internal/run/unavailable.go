package run

import "errors"

// ErrUnavailable marks a failure to read that may clear by itself, such as a
// 5xx reply, a rate limit or a broken connection. Sources wrap it so that the
// server tries again later instead of publishing a verdict with a hole in it.
var ErrUnavailable = errors.New("temporarily unavailable")
