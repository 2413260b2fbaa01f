package verify_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify"
)

var must = scenariotest.Must

func eachScenario(t *testing.T, visit func(name string, s *scenario.Scenario)) {
	t.Helper()
	files, err := fs.Glob(scenariotest.Files(), "*/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatalf("no scenarios: %v", err)
	}
	for _, file := range files {
		name := strings.TrimSuffix(file, ".txtar")
		s, err := scenario.Load(scenariotest.Files(), name)
		must(t, err)
		visit(name, s)
	}
}

func TestScenarios(t *testing.T) {
	t.Parallel()
	schema := compileSchema(t, "result")
	eachScenario(t, func(name string, s *scenario.Scenario) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testneed.Programs(t, s.Values("needs")...)
			description, _ := fs.ReadFile(scenariotest.Files(), name+".md") // Most have none.
			result := verify.Verify(t.Context(), verify.Options{
				Repo: scenariotest.Build(t, name), Base: scenario.Base, Head: scenario.Head, Depth: cmp.Or(s.Value("depth"), "static"),
				Description: string(description),
			})
			checkResult(t, s, result)
			checkExamples(t, name, s, result)
			if s.Value("golden") != "" {
				checkGolden(t, name, result)
			}
			must(t, validate(t, schema, result))
		})
	})
}

// TestScenariosAssertTheirStage keeps out a scenario that would pass with the stage that it is about switched off.
func TestScenariosAssertTheirStage(t *testing.T) {
	needed := map[string]string{"criteria": "criteria", "proof": "proof", "replay": "ran"}
	eachScenario(t, func(name string, s *scenario.Scenario) {
		if key := needed[path.Dir(name)]; key != "" && s.Value(key) == "" {
			t.Errorf("%s needs a line %q", name, key+":")
		}
		if !slices.ContainsFunc(s.Keys(), assertsSomething) {
			t.Errorf(`%s asserts only silence; say what was read, with "runs:" and "tasks:"`, name)
		}
	})
}

func checkResult(t *testing.T, s *scenario.Scenario, result verify.Result) {
	t.Helper()
	for _, fault := range unmet(s, result) {
		t.Error(fault)
	}
	if t.Failed() || testing.Verbose() {
		t.Log(everythingSaid(result))
	}
	if t.Failed() {
		for _, step := range result.Steps {
			t.Logf("%s on %s: %s, exit %d\n%s", step.Command, step.Tree, step.Outcome, step.ExitCode, step.Output)
		}
	}
}

func everythingSaid(result verify.Result) string {
	lines := slices.Concat([]string{result.Headline}, result.Causes, result.Notices)
	lines = append(lines, fmt.Sprintf("%s %s", result.Proof, result.ProofDetail))
	for _, run := range result.Runs {
		for _, task := range run.Tasks {
			lines = append(lines, fmt.Sprintf("task %s %s %s", task.ID, task.Proof, task.ProofDetail))
		}
	}
	for _, line := range result.Lines {
		lines = append(lines, fmt.Sprintf("%s:%d %s %s %s %s", line.Path, line.Line, line.State, line.Edit, line.Test, line.Why))
	}
	for _, f := range result.Findings {
		lines = append(lines, fmt.Sprintf("%s %s %s:%d: %s. %s", f.Level, f.Rule, f.Path, f.Line, f.Message, f.Remedy))
		for _, excerpt := range f.Excerpts {
			lines = append(lines, excerpt.Label+": "+excerpt.Text)
		}
	}
	return strings.Join(lines, "\n")
}
