package docker

import (
	"context"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/containerd/errdefs"
	"github.com/moby/moby/client"
)

const (
	progressInterval = 5 * time.Second
	// pullTries is as many as GitHub's runner gives its own pulls.
	pullTries = 3
)

// pull tries again after a rate limit or a broken connection, but not when the image is absent or refused.
func pull(ctx context.Context, engine *client.Client, image string, progress func(string)) error {
	progress("pulling " + image)
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := pullOnce(ctx, engine, image, progress)
		if errdefs.IsNotFound(err) || errdefs.IsUnauthorized(err) || errdefs.IsPermissionDenied(err) || errdefs.IsInvalidArgument(err) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	},
		backoff.WithBackOff(&backoff.ExponentialBackOff{InitialInterval: 2 * time.Second, Multiplier: 3, MaxInterval: time.Minute}),
		backoff.WithMaxTries(pullTries),
		backoff.WithNotify(func(err error, wait time.Duration) {
			progress(fmt.Sprintf("pulling %s again in %s: %v", image, wait, err))
		}))
	return err
}

func pullOnce(ctx context.Context, engine *client.Client, image string, progress func(string)) error {
	response, err := engine.ImagePull(ctx, image, client.ImagePullOptions{})
	if err != nil {
		return err
	}
	defer response.Close()
	var total int64
	layers, reported := map[string]int64{}, time.Now()
	for message, err := range response.JSONMessages(ctx) {
		if err != nil {
			return err
		}
		if message.Error != nil {
			return message.Error
		}
		if message.Status == "Downloading" && message.Progress != nil {
			total += message.Progress.Current - layers[message.ID]
			layers[message.ID] = message.Progress.Current
		}
		if time.Since(reported) >= progressInterval {
			progress(fmt.Sprintf("pulling %s: %d MB so far", image, total/1e6))
			reported = time.Now()
		}
	}
	return nil
}
