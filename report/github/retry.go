package github

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"
	gh "github.com/google/go-github/v60/github"
)

const tries = 4

// Patience bounds how long GitHub can keep a required check waiting.
type Patience struct {
	// Answer is the time that one API request may take, and Stall the time that a git transfer may stand still.
	Answer, Stall time.Duration
	// Pause is the first wait after a fault. Each later one is three times as long.
	Pause time.Duration
	// Total is the time after which an operation is not tried again. A longer rate limit is not waited out.
	Total time.Duration
}

type patienceKey struct{}

// WithPatience gives what runs under ctx other bounds than the usual ones.
func WithPatience(ctx context.Context, patience Patience) context.Context {
	return context.WithValue(ctx, patienceKey{}, patience)
}

// PatienceOf returns the bounds that hold under ctx.
func PatienceOf(ctx context.Context) Patience {
	if patience, ok := ctx.Value(patienceKey{}).(Patience); ok {
		return patience
	}
	return Patience{Answer: 30 * time.Second, Stall: 2 * time.Minute, Pause: time.Second, Total: 3 * time.Minute}
}

// Retry repeats try while it fails and says that another try may help, within the patience of ctx.
func Retry(ctx context.Context, try func() (again bool, err error)) error {
	patience := PatienceOf(ctx)
	pauses := &backoff.ExponentialBackOff{InitialInterval: patience.Pause, Multiplier: 3, RandomizationFactor: 0.2, MaxInterval: patience.Total}
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		again, err := try()
		if !again {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(tries), backoff.WithMaxElapsedTime(patience.Total))
	return err
}

// writeOnce makes a write that must not take effect twice. When the answer is lost, only GitHub knows whether it did, so
// applied asks before the write is sent again.
func writeOnce(ctx context.Context, write func() error, applied func() (bool, error)) error {
	sent := false
	return Retry(ctx, func() (bool, error) {
		if sent {
			if done, err := applied(); done || err != nil {
				return false, err
			}
		}
		sent = true
		err := write()
		return inDoubt(err), err
	})
}

// inDoubt tells a fault of the server or the connection from a refusal.
func inDoubt(err error) bool {
	if refusal, ok := errors.AsType[*gh.ErrorResponse](err); ok {
		return refusal.Response.StatusCode >= http.StatusInternalServerError
	}
	return errors.Is(err, errNoAnswer)
}
