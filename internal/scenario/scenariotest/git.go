package scenariotest

import (
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario"
)

// Git runs git in dir and returns its trimmed output.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	return FeedGit(t, dir, "", args...)
}

// FeedGit is Git with an input.
func FeedGit(t testing.TB, dir, input string, args ...string) string {
	t.Helper()
	out, err := scenario.FeedGit(t.Context(), dir, strings.NewReader(input), args...)
	Must(t, err)
	return out
}
