package verify

import (
	"context"
	"errors"
)

// execute replays the change in a sandbox and judges what it saw.
func (v *verification) execute(context.Context) error {
	return errors.New("this build cannot replay; use the depth static")
}
