package verify_test

import (
	"cmp"
	"fmt"
	"io/fs"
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
			result := verify.Verify(t.Context(), verify.Options{
				Repo: scenariotest.Build(t, name), Base: scenario.Base, Head: scenario.Head, Depth: cmp.Or(s.Value("depth"), "static"),
			})
			checkResult(t, s, result)
			checkExamples(t, name, s, result)
			must(t, validate(t, schema, result))
		})
	})
}

func checkResult(t *testing.T, s *scenario.Scenario, result verify.Result) {
	t.Helper()
	wanted := s.Values("want")
	var found []string
	for _, f := range result.Findings {
		label := fmt.Sprintf("%s %s", f.Level, f.Rule)
		found = append(found, label)
		if f.Level != verify.Note && !slices.Contains(wanted, label) {
			t.Errorf("surplus finding: %s", label)
		}
		if f.Message == "" || f.Remedy == "" {
			t.Errorf("%s lacks a message or a remedy", label)
		}
	}
	verdict := verify.Pass
	for _, label := range wanted {
		if !slices.Contains(found, label) {
			t.Errorf("missing finding: %s", label)
		}
		if strings.HasPrefix(label, "block ") {
			verdict = verify.Blocked
		}
	}
	if verdict = cmp.Or(verify.Verdict(s.Value("verdict")), verdict); result.Verdict != verdict {
		t.Errorf("verdict %s, want %s", result.Verdict, verdict)
	}
	if want := s.Value("steps"); want != "" && want != fmt.Sprint(len(result.Steps)) {
		t.Errorf("%d steps ran, want %s", len(result.Steps), want)
	}
	said := everythingSaid(result)
	for _, text := range s.Values("says") {
		if !strings.Contains(said, text) {
			t.Errorf("nothing says %q", text)
		}
	}
	if t.Failed() || testing.Verbose() {
		t.Log(said)
	}
	for _, step := range result.Steps {
		if t.Failed() {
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
	for _, f := range result.Findings {
		lines = append(lines, fmt.Sprintf("%s %s %s:%d: %s. %s", f.Level, f.Rule, f.Path, f.Line, f.Message, f.Remedy))
		for _, excerpt := range f.Excerpts {
			lines = append(lines, excerpt.Label+": "+excerpt.Text)
		}
	}
	return strings.Join(lines, "\n")
}
