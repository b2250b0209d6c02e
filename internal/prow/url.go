package prow

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// maxURLBytes is well above an object name's limit of 1,024 bytes.
const maxURLBytes = 4096

var (
	bucketName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`)
	webHost    = regexp.MustCompile(`^(?:[a-z0-9._-]+|\[[0-9a-f:]+\])(?::[0-9]+)?$`)
	// These match a storage service's hosts. The group is the bucket, if the host names it.
	gcsHost = regexp.MustCompile(`^(?:(.+)\.)?storage\.(?:googleapis|cloud\.google)\.com$`)
	s3Host  = regexp.MustCompile(`^(?:(.+)\.)?s3(?:[.-][a-z0-9-]+)?\.amazonaws\.com$`)
)

// schemes maps the words that Deck and gcsweb use for a storage service to its scheme.
var schemes = map[string]string{"gs": "gs", "gcs": "gs", "s3": "s3"}

var errNoBucket = errors.New("it does not name the run's bucket: use the Artifacts link on that page, or an address with /view/gs/ or /view/s3/")

// splitURL returns the bucket that an address leads to, and the path below it.
func splitURL(address string) (Location, []string, error) {
	if len(address) > maxURLBytes {
		return Location{}, nil, fmt.Errorf("an address of %d bytes is too long for a Prow run", len(address))
	}
	l, segments, err := findBucket(strings.TrimSpace(address))
	if err != nil {
		return Location{}, nil, fmt.Errorf("%q is not the address of a Prow run: %w", address, err)
	}
	return l, segments, nil
}

func findBucket(address string) (Location, []string, error) {
	u, err := url.Parse(address)
	if err != nil {
		return Location{}, nil, errors.Unwrap(err)
	}
	if u.User != nil {
		return Location{}, nil, errors.New("it holds a user name")
	}
	segments, err := pathSegments(u)
	if err != nil {
		return Location{}, nil, err
	}
	var l Location
	scheme := u.Scheme
	switch scheme {
	case "gs", "s3":
		segments = slices.Insert(segments, 0, u.Host)
	case "http", "https":
		if scheme, segments, err = l.throughSite(u, segments); err != nil {
			return Location{}, nil, err
		}
	default:
		return Location{}, nil, errors.New("it must begin with https://, gs:// or s3://")
	}
	if len(segments) == 0 || !bucketName.MatchString(segments[0]) {
		return Location{}, nil, errors.New("it has no valid bucket name")
	}
	l.Bucket = scheme + "://" + segments[0]
	return l, segments[1:], nil
}

// pathSegments splits a URL's path, and refuses one that a server could read
// as another path. Segments stay escaped, so no run's path has an escape.
func pathSegments(u *url.URL) ([]string, error) {
	path := strings.TrimPrefix(strings.TrimRight(u.EscapedPath(), "/"), "/")
	if path == "" {
		return nil, nil
	}
	segments := strings.Split(path, "/")
	for _, segment := range segments {
		plain, err := url.PathUnescape(segment)
		if err != nil || plain == "" || plain == "." || plain == ".." || strings.ContainsAny(plain, `/\`) {
			return nil, fmt.Errorf("its path has the segment %q", segment)
		}
	}
	return segments, nil
}

// throughSite finds the storage scheme, and the segments from the bucket's name
// on, in a web address. It notes in l which site that was.
func (l *Location) throughSite(u *url.URL, segments []string) (string, []string, error) {
	host := strings.ToLower(u.Host)
	if !webHost.MatchString(host) {
		return "", nil, errors.New("it has no valid host")
	}
	for scheme, service := range map[string]*regexp.Regexp{"gs": gcsHost, "s3": s3Host} {
		if m := service.FindStringSubmatch(host); m != nil {
			if m[1] != "" {
				segments = slices.Insert(segments, 0, m[1])
			}
			return scheme, segments, nil
		}
	}
	if host == "console.cloud.google.com" && len(segments) > 2 && segments[0] == "storage" && segments[1] == "browser" {
		return "gs", segments[2:], nil
	}
	// A site may be served below a path of its own.
	site := u.Scheme + "://" + host
	for i, segment := range segments {
		rest := segments[i+1:]
		switch {
		case segment == "prowjob", segment == "log" && len(rest) == 0, segment == "view" && len(rest) > 0 && rest[0] == "prowjob":
			return "", nil, errNoBucket
		case (segment == "view" || segment == "job-history") && len(rest) > 0:
			l.deck = site
			if scheme, ok := schemes[rest[0]]; ok {
				return scheme, rest[1:], nil
			}
			return "gs", rest, nil // from before Prow knew S3
		case schemes[segment] != "":
			l.gcsweb = site + "/" + segment
			return schemes[segment], rest, nil
		case !plainSegment.MatchString(segment):
			return "", nil, fmt.Errorf("its path has the segment %q", segment)
		}
		site += "/" + segment
	}
	return "", nil, errors.New("it is not a page of Deck (/view/gs/BUCKET/...) or gcsweb (/gcs/BUCKET/...)")
}

// URL returns the page that a person would open for l: the one on the site
// that announced it, else the storage service's. ParseURL reads it as l again.
func (l Location) URL() string {
	scheme, name, _ := strings.Cut(l.Bucket, "://")
	switch {
	case l.deck != "" && l.Build == "" && l.Kind != "":
		return l.deck + "/job-history/" + scheme + "/" + name + "/" + l.Path
	case l.deck != "":
		return l.deck + "/view/" + scheme + "/" + name + "/" + l.Path
	case l.gcsweb != "":
		return l.gcsweb + "/" + name + "/" + l.Path + "/"
	case scheme == "gs":
		return "https://console.cloud.google.com/storage/browser/" + name + "/" + l.Path
	}
	return l.ID()
}

// buildLogLens is the place of the build log among Deck's lenses in Prow's
// starter configuration. Where it differs, a link opens the top of the page.
const buildLogLens = 1

// link returns the address of a line of an artifact. Only Deck can show a
// line, and only of a build log; other links lead to the file.
func (l Location) link(file string, line int) string {
	scheme, name, _ := strings.Cut(l.Bucket, "://")
	object := (&url.URL{Path: "/" + name + "/" + l.Path + "/" + file}).EscapedPath()
	switch {
	case file == "":
		return ""
	case l.deck != "" && line > 0 && !strings.Contains(file, "/") && strings.HasSuffix(file, buildLog):
		return fmt.Sprintf("%s#%d:%s%%3A%d", l.URL(), buildLogLens, url.QueryEscape(file), line)
	case l.gcsweb != "":
		return l.gcsweb + object
	case scheme == "gs":
		return "https://storage.googleapis.com" + object
	case l.deck != "":
		return l.URL()
	}
	return ""
}
