package sandbox

import (
	"context"
	"errors"
	"time"
)

// TimeoutExitCode is the exit code of a command that ran out of time, as with timeout(1).
const TimeoutExitCode = 124

// Launcher is the argument for a shell's -c that runs the script on its standard input. The script stays out of the
// process list, where its own `pkill -f server` would match it, and may be of any length.
// ~/.local/bin leads the PATH because set-up installs tools and virtual environments there.
const Launcher = `proofmark_step=$(cat) || exit 125; PATH=~/.local/bin:$PATH; eval "$proofmark_step" </dev/null`

// Linger is how long what a command left running may go on, so that `> >(tee log)` can pass on its last lines.
const Linger = 100 * time.Millisecond

// Tick outlasts a step of the clock that dates files, so that the next change gets a new change time.
const Tick = 20 * time.Millisecond

// ErrNotSaved is what Restore returns before any Save.
var ErrNotSaved = errors.New("the workspace was never saved")

// Expiry fires when the command's time is up, and never if it has no Timeout.
func (c Command) Expiry() <-chan time.Time {
	if c.Timeout <= 0 {
		return nil
	}
	return time.After(c.Timeout)
}

// Clock dates written files so that no build tool takes them for what it has seen. Python trusts a .pyc while its
// source has the same size and whole second, so an edit must fall in a later second than the last command did.
// Restore brings back build products and their dates with the source, so the Clock is saved and restored with them.
type Clock struct {
	lastCommand time.Time
}

// CommandEnded notes that tools may have seen the files up to now.
func (c *Clock) CommandEnded() {
	c.lastCommand = time.Now()
}

// Date returns the modification time for edits. It waits, for under a second, rather than date files in the future.
func (c *Clock) Date(ctx context.Context, edits []Edit) (time.Time, error) {
	for _, edit := range edits {
		if edit.Remove || edit.Elements[0] != CheckoutFolder {
			continue
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Until(c.lastCommand.Truncate(time.Second).Add(time.Second))):
		}
		break
	}
	return time.Now(), ctx.Err()
}
