package verify

import (
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/criterion"
	formats "github.com/proofmark/proofmark/verify/internal/format/all"
)

// Plan is what Proofmark reads from a plan.
type Plan struct {
	Title string        `json:"title"`
	Tasks []PlannedTask `json:"tasks"`
	// Files are listed for the plan as a whole.
	Files []PlannedFile `json:"files"`
	// Commands are the verification commands that a replay would run.
	Commands []string `json:"commands"`
}

// PlannedTask is one task of a Plan.
type PlannedTask struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Done says that its boxes are ticked, and NoClaim why a task of a list claims nothing.
	Done     bool               `json:"done"`
	NoClaim  string             `json:"no_claim,omitempty"`
	Files    []PlannedFile      `json:"files"`
	Criteria []PlannedCriterion `json:"criteria"`
}

// PlannedFile is an entry of a file list.
type PlannedFile struct {
	Path   string `json:"path"`
	Action string `json:"action"`
}

// PlannedCriterion is one acceptance criterion.
type PlannedCriterion struct {
	Text string `json:"text"`
	// Checks are what would be run for it. A criterion with none stays attested.
	Checks []PlannedCheck `json:"checks,omitempty"`
	// Partial says that the criterion states more than its checks show, so that it stays attested if they hold.
	Partial bool `json:"partial,omitempty"`
}

// PlannedCheck is a criterion's command with what it has to do, in words.
type PlannedCheck struct {
	Command string `json:"command"`
	Expects string `json:"expects"`
}

// ReadPlan reads a plan as Verify would. Nothing is executed.
func ReadPlan(path string, data []byte) (Plan, error) {
	read, err := formats.Formats.Plan(path, data)
	if err != nil {
		return Plan{}, err
	}
	public := Plan{Title: read.Title, Files: plannedFiles(read.Files), Commands: []string{}}
	for _, task := range read.Tasks {
		shown := PlannedTask{ID: task.ID, Title: task.Title, Done: task.Ticked, Files: plannedFiles(task.Files), Criteria: []PlannedCriterion{}}
		if task.Deferred != nil {
			shown.NoClaim = task.Deferred.Text
		}
		for _, stated := range task.Criteria {
			shown.Criteria = append(shown.Criteria, plannedCriterion(stated.Text))
		}
		public.Tasks = append(public.Tasks, shown)
	}
	for _, command := range read.Commands {
		public.Commands = append(public.Commands, command.Script)
	}
	return public, nil
}

func plannedCriterion(text string) PlannedCriterion {
	public := PlannedCriterion{Text: text}
	if parsed, ok := criterion.Parse(text); ok {
		for _, check := range parsed.All() {
			public.Checks = append(public.Checks, PlannedCheck{Command: check.Script.Text, Expects: check.Expectation()})
			public.Partial = public.Partial || check.Partial
		}
	}
	return public
}

func plannedFiles(files []claims.PlannedFile) []PlannedFile {
	public := make([]PlannedFile, len(files))
	for i, file := range files {
		public[i] = PlannedFile{Path: file.Path, Action: string(file.Action)}
	}
	return public
}
