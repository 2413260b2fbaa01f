// Package github shows a result on GitHub: as a check run, a comment, the job's summary and annotations in its log.
package github

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	gh "github.com/google/go-github/v60/github"
	"github.com/hashicorp/go-retryablehttp"
)

const (
	requestTimeout = 30 * time.Second
	retries        = 3
	firstWait      = 500 * time.Millisecond
	// longestWait bounds what a Retry-After header can make a required check wait.
	longestWait = 90 * time.Second
)

// NewClient returns a client for the REST API at apiURL. It waits out short rate limits, and tries again after a fault
// only where a second request cannot post something twice.
func NewClient(apiURL, token string) (*gh.Client, error) {
	base, err := url.Parse(strings.TrimRight(apiURL, "/") + "/")
	if err != nil || base.Host == "" {
		return nil, fmt.Errorf("%q is not the address of an API", apiURL)
	}
	// Redirects are followed below the layer that adds the token, so net/http keeps it from other hosts.
	client := gh.NewClient(&http.Client{Transport: transport{
		repeatable: retrying(retryFaults),
		once:       retrying(retryRateLimits),
	}}).WithAuthToken(token)
	client.BaseURL = base
	return client, nil
}

type transport struct {
	repeatable, once http.RoundTripper
}

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	// Editing a comment replaces it, whereas editing a check run appends annotations.
	editsComment := request.Method == http.MethodPatch && strings.Contains(request.URL.Path, "/issues/comments/")
	if request.Method == http.MethodGet || editsComment {
		return t.repeatable.RoundTrip(request)
	}
	return t.once.RoundTrip(request)
}

func retrying(policy retryablehttp.CheckRetry) http.RoundTripper {
	client := retryablehttp.NewClient()
	client.Logger = nil
	client.HTTPClient.Timeout = requestTimeout
	client.RetryMax = retries
	client.RetryWaitMin = firstWait
	client.CheckRetry = policy
	client.ErrorHandler = retryablehttp.PassthroughErrorHandler
	client.Backoff = func(shortest, longest time.Duration, attempt int, response *http.Response) time.Duration {
		if wait, limited := rateLimit(response); limited {
			return wait
		}
		return retryablehttp.DefaultBackoff(shortest, longest, attempt, nil)
	}
	return &retryablehttp.RoundTripper{Client: client}
}

func retryRateLimits(ctx context.Context, response *http.Response, _ error) (bool, error) {
	wait, limited := rateLimit(response)
	return limited && wait <= longestWait && ctx.Err() == nil, nil
}

func retryFaults(ctx context.Context, response *http.Response, err error) (bool, error) {
	if _, limited := rateLimit(response); limited {
		return retryRateLimits(ctx, response, err)
	}
	return retryablehttp.DefaultRetryPolicy(ctx, response, err)
}

// rateLimit says whether GitHub refused the request for now, and for how long.
func rateLimit(response *http.Response) (wait time.Duration, limited bool) {
	if response == nil || (response.StatusCode != http.StatusForbidden && response.StatusCode != http.StatusTooManyRequests) {
		return 0, false
	}
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 31); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	// GitHub asks for a minute when it names no time. A 403 without a time is a missing permission.
	return time.Minute, response.StatusCode == http.StatusTooManyRequests
}
