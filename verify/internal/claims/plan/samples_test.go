package plan_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
)

type label struct {
	Tasks []struct {
		ID, Title string
		Criteria  int
		Files     []string
	}
	Commands []string `json:"verification_commands"`
}

func TestPublicPlans(t *testing.T) {
	t.Parallel()
	folder := testneed.Shared(t, "samples/plans")
	var labels map[string]label
	if err := json.Unmarshal(readFile(t, folder, "labels.json"), &labels); err != nil || len(labels) == 0 {
		t.Fatalf("no labels: %v", err)
	}
	for name, want := range labels {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			read, err := plan.Parse(name, readFile(t, folder, name))
			if errors.Is(err, plan.ErrNoTasks) != (len(want.Tasks) == 0) || len(read.Tasks) != len(want.Tasks) {
				t.Fatalf("%d tasks and error %v, want %d tasks", len(read.Tasks), err, len(want.Tasks))
			}
			for i, task := range read.Tasks {
				known := want.Tasks[i]
				files := each(task.Files, func(file claims.PlannedFile) string { return file.Path })
				if task.ID != known.ID || task.Title != known.Title || len(task.Criteria) != known.Criteria || !slices.Equal(files, known.Files) {
					t.Errorf("got task %s %q with %d criteria and %q, want %+v", task.ID, task.Title, len(task.Criteria), files, known)
				}
			}
			if got := each(read.Commands, func(c claims.Command) string { return c.Script }); !slices.Equal(got, want.Commands) {
				t.Errorf("commands %q, want %q", got, want.Commands)
			}
		})
	}
}

func readFile(t *testing.T, folder, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}
