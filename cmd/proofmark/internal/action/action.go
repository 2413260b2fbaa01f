// Package action is the container's entry point: it goes from the runner's event to a pull request, has that
// verified, and publishes the result. It judges nothing itself.
package action

import (
	"context"
	"fmt"
	"io"

	"github.com/proofmark/proofmark/verify"
)

// Run does the whole step, from the runner's environment to the exit code.
func Run(_ context.Context, getenv func(string) string, stdout io.Writer) int {
	fmt.Fprintf(stdout, "the event %q is not supported\n", getenv("GITHUB_EVENT_NAME"))
	return verify.Unverified.ExitCode()
}
