package pack

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Lock waits until nobody else packs in a checkout. The system holds the lock, so it ends with the process.
func Lock(ctx context.Context, gitDir string) (unlock func(), err error) {
	type outcome struct {
		unlock func()
		err    error
	}
	locked := make(chan outcome)
	go func() {
		unlock, err := lockedfile.MutexAt(filepath.Join(gitDir, "proofmark-pack.lock")).Lock()
		select {
		case locked <- outcome{unlock, err}:
		case <-ctx.Done():
			if err == nil {
				unlock()
			}
		}
	}()
	select {
	case got := <-locked:
		if got.err != nil {
			return nil, fmt.Errorf("cannot keep other runs of pack out: %w", got.err)
		}
		return got.unlock, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
