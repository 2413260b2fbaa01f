package action

import (
	"os"
	"path/filepath"
	"testing"

	gh "github.com/google/go-github/v60/github"
)

func TestADispatchCannotTurnAnotherBranchGreen(t *testing.T) {
	t.Parallel()
	pull := &gh.PullRequest{
		Head: &gh.PullRequestBranch{Ref: gh.String("work")},
		Base: &gh.PullRequestBranch{Repo: &gh.Repository{DefaultBranch: gh.String("main")}},
	}
	for ref, allowed := range map[string]bool{"heads/main": true, "heads/work": true, "heads/other": false, "tags/main": false} {
		path := filepath.Join(t.TempDir(), "event.json")
		payload := `{"ref": "refs/` + ref + `"}`
		if err := os.WriteFile(path, []byte(payload), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := checkDispatchRef(path, pull); (err == nil) != allowed {
			t.Errorf("on %s: got %v, want allowed = %t", ref, err, allowed)
		}
	}
}
