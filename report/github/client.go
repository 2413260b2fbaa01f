// Package github shows a result on GitHub: as a check run, a comment, the job's summary and annotations in its log.
package github

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	gh "github.com/google/go-github/v60/github"
)

const remainingHeader = "X-RateLimit-Remaining"

var errNoAnswer = errors.New("no answer")

// NewClient returns a client for the REST API at apiURL. It waits out short rate limits and repeats a read that
// fails. A write that fails may have taken effect, so repeating it is left to writeOnce.
func NewClient(apiURL, token string) (*gh.Client, error) {
	base, err := url.Parse(strings.TrimRight(apiURL, "/") + "/")
	if err != nil || base.Host == "" {
		return nil, fmt.Errorf("%q is not the address of an API", apiURL)
	}
	client := gh.NewClient(&http.Client{
		Transport: transport{},
		// No redirect is followed, because the token would be sent to the new address.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}).WithAuthToken(token)
	client.BaseURL = base
	return client, nil
}

type transport struct{}

func (transport) RoundTrip(request *http.Request) (response *http.Response, err error) {
	reads := request.Method == http.MethodGet
	// The caller gets the last try's outcome, which says more than that the tries ran out.
	_ = Retry(request.Context(), func() (bool, error) {
		var body []byte
		if response, body, err = exchange(request); err != nil { //nolint:bodyclose // The body is in memory.
			err = fmt.Errorf("%w: %w", errNoAnswer, err)
			return reads, err
		}
		if wait, limited := rateLimit(response, body); limited {
			return true, &backoff.RetryAfterError{Duration: wait}
		}
		if response.StatusCode >= http.StatusInternalServerError {
			return reads, errNoAnswer
		}
		// Told that this was the last request allowed, go-github would fail the next one instead of letting it wait.
		response.Header.Del(remainingHeader)
		return false, nil
	})
	return response, err
}

// exchange sends the request once and reads the whole answer, so that one that breaks off is a fault like any other.
func exchange(request *http.Request) (response *http.Response, body []byte, err error) {
	ctx, cancel := context.WithTimeout(request.Context(), PatienceOf(request.Context()).Answer)
	defer cancel()
	attempt := request.Clone(ctx)
	if request.GetBody != nil {
		if attempt.Body, err = request.GetBody(); err != nil {
			return nil, nil, err
		}
	}
	if response, err = http.DefaultTransport.RoundTrip(attempt); err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err != nil {
		return nil, nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, body, nil
}

// rateLimit says whether GitHub refused the request for now, and for how long.
func rateLimit(response *http.Response, body []byte) (wait time.Duration, limited bool) {
	if response.StatusCode != http.StatusForbidden && response.StatusCode != http.StatusTooManyRequests {
		return 0, false
	}
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 31); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	// The reset is by GitHub's clock, which the runner's need not match.
	reset, resetErr := strconv.ParseInt(response.Header.Get("X-RateLimit-Reset"), 10, 40)
	now, dateErr := http.ParseTime(response.Header.Get("Date"))
	if response.Header.Get(remainingHeader) == "0" && resetErr == nil && dateErr == nil {
		return min(max(time.Unix(reset, 0).Sub(now), 0), time.Hour), true
	}
	// GitHub asks for a minute when it names no time. Any other 403 is a missing permission.
	return time.Minute, response.StatusCode == http.StatusTooManyRequests || bytes.Contains(body, []byte("rate limit"))
}
