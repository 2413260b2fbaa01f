package verify_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/verify"
)

func TestAPanicLeavesTheChangeUnverified(t *testing.T) {
	t.Parallel()
	repo := checkedProject(t, "sh work.sh", "")
	for name, options := range map[string]verify.Options{
		"before the replay": {MayExecute: func(string) error { panic("broken") }},
		"during the replay": {Progress: func(string) { panic("broken") }},
	} {
		options.Repo, options.Base, options.Head = repo, "main", "pr"
		result := verify.Verify(t.Context(), options)
		if result.Verdict != verify.Unverified || result.Head == "" || !strings.Contains(fmt.Sprint(result.Causes), "internal error in Proofmark: broken") {
			t.Errorf("%s: got %+v", name, result)
		}
	}
}
