package prow

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"cloud.google.com/go/storage"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go/logging"
	"github.com/googleapis/gax-go/v2"
	"gocloud.dev/blob"
	"gocloud.dev/blob/gcsblob"
	"gocloud.dev/blob/s3blob"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"
	"google.golang.org/api/option"
)

// The SDKs ride out a blip. Anything longer is the caller's to wait for, since
// a queue does that without holding a worker.
const (
	maxAttempts = 3
	maxBackoff  = 250 * time.Millisecond
	// maxRequestsPerCall leaves room to resume a download that breaks off.
	maxRequestsPerCall = 3 * maxAttempts
)

// maxIdleConnections lets the parallel reads of several runs reuse their connections.
const maxIdleConnections = 64

// workloadIdentityVariable lets the SDKs ask the machine's metadata service for
// credentials. Left to themselves they would try that on every laptop, and lend
// a node's identity to anyone who can make us read a bucket.
const workloadIdentityVariable = "CI_TRIAGE_WORKLOAD_IDENTITY"

func connect(ctx context.Context, address string, getenv func(string) string) (*blob.Bucket, error) {
	ambient, err := strconv.ParseBool(cmp.Or(getenv(workloadIdentityVariable), "false"))
	if err != nil {
		return nil, fmt.Errorf("%s must be true or false", workloadIdentityVariable)
	}
	if name, ok := strings.CutPrefix(address, "s3://"); ok {
		return connectS3(ctx, name, getenv, ambient)
	}
	return connectGCS(ctx, strings.TrimPrefix(address, "gs://"), getenv, ambient)
}

func connectGCS(ctx context.Context, name string, getenv func(string) string, ambient bool) (*blob.Bucket, error) {
	pool := http.DefaultTransport.(*http.Transport).Clone()
	pool.MaxIdleConnsPerHost = maxIdleConnections
	var transport http.RoundTripper = pool
	// Signing in is the transport's job; this keeps the SDK from looking for credentials.
	options := []option.ClientOption{option.WithoutAuthentication()}
	if emulator := getenv("STORAGE_EMULATOR_HOST"); emulator != "" {
		if !strings.Contains(emulator, "://") {
			emulator = "http://" + emulator
		}
		options = append(options, option.WithEndpoint(strings.TrimRight(emulator, "/")+"/storage/v1/"))
	} else if tokens, err := googleTokens(ctx, getenv("GOOGLE_APPLICATION_CREDENTIALS"), ambient); err != nil {
		return nil, err
	} else if tokens != nil {
		transport = &oauth2.Transport{Source: tokens, Base: transport}
	}
	client, err := storage.NewClient(ctx, append(options, option.WithHTTPClient(&http.Client{Transport: fewResumes{transport}}))...)
	if err != nil {
		return nil, err
	}
	client.SetRetry(storage.WithMaxAttempts(maxAttempts), storage.WithBackoff(gax.Backoff{Initial: maxBackoff / 4, Max: maxBackoff}))
	return gcsblob.OpenBucket(ctx, nil, name, &gcsblob.Options{Client: client})
}

// googleTokens returns nil for anonymous access.
func googleTokens(ctx context.Context, file string, ambient bool) (oauth2.TokenSource, error) {
	ctx = context.WithValue(ctx, oauth2.HTTPClient, &http.Client{Timeout: stallTimeout})
	if file == "" {
		if ambient {
			return google.DefaultTokenSource(ctx, storage.ScopeReadOnly)
		}
		return nil, nil
	}
	data, err := os.ReadFile(file)
	if err != nil {
		// Not wrapped: a missing credentials file must not read as a missing run.
		return nil, errors.New("reading GOOGLE_APPLICATION_CREDENTIALS: " + err.Error())
	}
	var header struct {
		Type google.CredentialsType `json:"type"`
	}
	if err := json.Unmarshal(data, &header); err != nil {
		return nil, fmt.Errorf("GOOGLE_APPLICATION_CREDENTIALS: %s is not JSON: %w", file, err)
	}
	found, err := google.CredentialsFromJSONWithType(ctx, data, header.Type, storage.ScopeReadOnly)
	if err != nil {
		return nil, fmt.Errorf("GOOGLE_APPLICATION_CREDENTIALS: %s: %w", file, err)
	}
	return found.TokenSource, nil
}

// fewResumes bounds how often the GCS SDK resumes one download. It would go on
// for ever, without a pause, against a server that keeps breaking off.
type fewResumes struct{ http.RoundTripper }

func (t fewResumes) RoundTrip(request *http.Request) (*http.Response, error) {
	if c, ok := request.Context().Value(callKey{}).(*call); ok && c.requests.Add(1) > maxRequestsPerCall {
		return nil, errors.New("the connection keeps breaking")
	}
	return t.RoundTripper.RoundTrip(request)
}

func connectS3(ctx context.Context, name string, getenv func(string) string, ambient bool) (*blob.Bucket, error) {
	settings, err := awsSettings(ctx, getenv, ambient)
	if err != nil {
		return nil, err
	}
	client := s3.NewFromConfig(settings, func(o *s3.Options) {
		o.Region = cmp.Or(getenv("AWS_REGION"), getenv("AWS_DEFAULT_REGION"), o.Region, "us-east-1")
		if endpoint := cmp.Or(getenv("AWS_ENDPOINT_URL_S3"), getenv("AWS_ENDPOINT_URL")); endpoint != "" {
			o.BaseEndpoint = &endpoint
		}
		o.UsePathStyle = o.BaseEndpoint != nil // other servers rarely have a host name per bucket
		o.Logger = logging.Nop{}
		o.Retryer = retry.NewStandard(func(o *retry.StandardOptions) {
			o.MaxAttempts, o.MaxBackoff, o.RateLimiter = maxAttempts, maxBackoff, ratelimit.None
			o.Backoff = retry.NewExponentialJitterBackoff(maxBackoff)
		})
	})
	return s3blob.OpenBucket(ctx, client, name, nil)
}

func awsSettings(ctx context.Context, getenv func(string) string, ambient bool) (aws.Config, error) {
	if id := getenv("AWS_ACCESS_KEY_ID"); id != "" {
		keys := credentials.NewStaticCredentialsProvider(id, getenv("AWS_SECRET_ACCESS_KEY"), getenv("AWS_SESSION_TOKEN"))
		return aws.Config{Credentials: keys}, nil
	}
	if ambient {
		return config.LoadDefaultConfig(ctx)
	}
	configured := cmp.Or(getenv("AWS_PROFILE"), getenv("AWS_SHARED_CREDENTIALS_FILE"), getenv("AWS_WEB_IDENTITY_TOKEN_FILE")) != ""
	if home := cmp.Or(getenv("HOME"), getenv("USERPROFILE")); !configured && home != "" {
		profile, err := config.LoadSharedConfigProfile(ctx, "default", func(o *config.LoadSharedConfigOptions) {
			o.ConfigFiles, o.CredentialsFiles = []string{}, []string{filepath.Join(home, ".aws", "credentials")}
		})
		configured = err == nil && profile.Credentials.HasKeys()
	}
	if !configured {
		return aws.Config{Credentials: aws.AnonymousCredentials{}}, nil
	}
	return config.LoadDefaultConfig(ctx, config.WithEC2IMDSClientEnableState(imds.ClientDisabled))
}
