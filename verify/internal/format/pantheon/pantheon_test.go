package pantheon

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify/internal/claims"
)

type labelledTask struct {
	ID, Title, Verify, Status, Verification string
	Files                                   []string
	Needs                                   []string `json:"depends_on"`
	Criteria                                int      `json:"acceptance_count"`
	Commit                                  string   `json:"commit_subject"`
}

type label struct {
	Kind, Status string
	Tasks        []labelledTask
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func paths(files []claims.PlannedFile) []string {
	var all []string
	for _, file := range files {
		all = append(all, file.Path)
	}
	return all
}

func TestRealFilesReadAsLabelled(t *testing.T) {
	t.Parallel()
	dir := testneed.Shared(t, "samples/pantheon")
	read := func(file string) []byte { return must(os.ReadFile(filepath.Join(dir, file))) }
	var labels map[string]json.RawMessage
	if err := json.Unmarshal(read("labels.json"), &labels); err != nil {
		t.Fatal(err)
	}
	p := must(parsePlan(planFile, read(planFile)))
	for file, raw := range labels {
		if strings.HasPrefix(file, "_") {
			continue
		}
		var want label
		if err := json.Unmarshal(raw, &want); err != nil {
			t.Fatal(err)
		}
		for i := range want.Tasks {
			want.Tasks[i].Verify = strings.ReplaceAll(want.Tasks[i].Verify, "powershell", "pwsh")
		}
		if got := asLabel(want.Kind, read(file), p); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", file, got, want)
		}
	}
}

func asLabel(kind string, data []byte, p phasePlan) label {
	got := label{Kind: kind}
	switch kind {
	case "plan":
		got.Status = p.status.text
		for i, task := range p.Tasks {
			got.Tasks = append(got.Tasks, labelledTask{
				ID: task.ID, Title: task.Title, Verify: p.Commands[i].Script, Files: paths(task.Files),
				Needs: append([]string{}, p.needs[task.ID]...), Criteria: len(task.Criteria),
			})
		}
	case "summary":
		s := must(parseSummary(summaryFile, data, p))
		got.Status = s.status.text
		for _, id := range s.order {
			r := s.reports[id]
			got.Tasks = append(got.Tasks, labelledTask{
				ID: r.id, Status: r.status.word(), Verification: r.verification.word(), Files: paths(r.files), Commit: r.commit,
			})
		}
	default:
		got.Status = fieldOf(must(parseDocument(data)).own, "audit status", "status").word()
	}
	return got
}

func TestOnlyVerificationBecomesACommand(t *testing.T) {
	t.Parallel()
	const opening = "- **Phase ID:** 1\n\n### Task 1: A\n- **Files Expected:** `a.go`\n- **Acceptance Criteria:**\n  - It works.\n"
	for fields, want := range map[string][]string{
		"- **Verification Command:** `a | b`\n- **Rollback Command:** `undo`":                        {"a | b"},
		"- **Verification Command:** a -b\n- **Rollback Command:** undo":                             {"a -b"},
		"- **Verification Command:**\n- **Rollback Command:** `undo`":                                nil,
		"- **Verification Command:** None (rollback: `undo`)":                                        nil,
		"  - Rollback Command: `undo`":                                                               nil,
		"- **Verification Command:**\n  - `a`\n  - `b`\n  - Rollback: `undo`":                        {"a", "b"},
		"\n**Verification Command:**\n```sh\na\n```\n**Rollback Command:**\n```sh\nundo\n```":        {"a"},
		"- **Verification Command:**\n  ```sh\n  a\n  ```\n- **Rollback Command:**\n  ```\n  undo\n": {"a"},
		"- **Verification Command:** `powershell.exe -Command \"exit $x\"`":                          {`pwsh -Command "exit \$x"`},
	} {
		read, recognised, err := Plan(planFile, []byte(opening+fields+"\n"))
		if err != nil || !recognised {
			t.Fatalf("%q: recognised %v, error %v", fields, recognised, err)
		}
		var got []string
		for _, command := range read.Commands {
			got = append(got, command.Script)
		}
		if !slices.Equal(got, want) || strings.Contains(read.Tasks[0].Prose, "undo") {
			t.Errorf("%q: commands %q, want %q; prose %q", fields, got, want, read.Tasks[0].Prose)
		}
	}
}

func TestAnotherPlanIsNotRecognised(t *testing.T) {
	t.Parallel()
	if _, recognised, _ := Plan(planFile, []byte("### Task 1: A\n**Files:** `a.go`\n")); recognised {
		t.Error("a plan without Pantheon's labels was recognised")
	}
}
