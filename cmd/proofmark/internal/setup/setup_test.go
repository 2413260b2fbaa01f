package setup

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify"
)

var must = scenariotest.Must

func TestTheManualShowsTheWorkflow(t *testing.T) {
	t.Parallel()
	workflow, err := workflowText("main", placeholder, carried{})
	must(t, err)
	if page := workTree(testneed.Root()).read("docs/github.md"); !strings.Contains(page.plain(), "```yaml\n"+workflow+"```") {
		t.Errorf("docs/github.md does not show this workflow:\n%s", workflow)
	}
}

func TestWorkflowPassesActionlint(t *testing.T) {
	t.Parallel()
	testneed.Programs(t, "actionlint")
	for _, branch := range []string{"main", "1.0", "null", "release/c++", "a,b{c}#'d", "!x", "主线"} {
		workflow, err := workflowText(branch, "example/proofmark@v1", carried{}, "golang:1.26", "node:22")
		must(t, err)
		command := exec.CommandContext(t.Context(), "actionlint", "-")
		command.Stdin = strings.NewReader(workflow)
		if out, err := command.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", branch, err, out)
		}
	}
}

func TestWorkflowPullsEachImageFirst(t *testing.T) {
	t.Parallel()
	text, err := workflowText("main", placeholder, carried{}, "golang:1.26", "", "node:22; id", "node:${{ github.token }}", "rust:1")
	must(t, err)
	type step struct {
		Run, Uses string
		Tolerated bool `yaml:"continue-on-error"`
	}
	var got struct {
		Jobs map[string]struct{ Steps []step }
	}
	must(t, yaml.Unmarshal([]byte(text), &got))
	want := []step{{Run: "docker pull golang:1.26", Tolerated: true}, {Run: "docker pull rust:1", Tolerated: true}, {Uses: placeholder}}
	if steps := got.Jobs["proofmark"].Steps; !slices.Equal(steps, want) {
		t.Errorf("got %+v", steps)
	}
}

func TestPolicyKeepsCommandsWhenUncommented(t *testing.T) {
	t.Parallel()
	survey := verify.SurveyedProject{
		Path: ".", Setup: []string{`{ command -v uv || "$HOME/pip" install uv; } && uv sync`, "echo a: b #c", "one\n# two"},
		Suite: "go test $(go list -m -f '{{.Path}}/...')", Image: "golang:1.26", HasTests: true,
	}
	text, err := policyText(verify.Survey{Projects: []verify.SurveyedProject{survey}}, carried{})
	must(t, err)
	var got struct {
		Setup       []string
		Test, Image string
	}
	must(t, yaml.Unmarshal([]byte(text), &got))
	if got.Setup != nil || got.Test != "" || got.Image != "" {
		t.Errorf("the policy sets %+v", got)
	}
	must(t, yaml.Unmarshal([]byte(regexp.MustCompile(`(?m)^# `).ReplaceAllString(text, "")), &got))
	if !slices.Equal(got.Setup, survey.Setup) || got.Test != survey.Suite || got.Image != survey.Image {
		t.Errorf("read %+v from\n%s", got, text)
	}
}

func TestInstructions(t *testing.T) {
	t.Parallel()
	type files map[string]string
	const agents, claude = "AGENTS.md", "CLAUDE.md"
	block := blockText(verify.Survey{})
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	for name, c := range map[string]struct{ before, added files }{
		"neither":          {nil, files{agents: block}},
		"one":              {files{claude: "Be brief.\n"}, files{claude: "\n" + block}},
		"both":             {files{agents: "A", claude: "Unlike AGENTS.md\n\n"}, files{agents: "\n\n" + block, claude: block}},
		"import":           {files{agents: "", claude: "\uFEFF@AGENTS.md\r\n"}, files{agents: block}},
		"Markdown link":    {files{agents: "See [this](./CLAUDE.md).", claude: ""}, files{claude: block}},
		"link as text":     {files{agents: claude, claude: ""}, files{claude: block}},
		"CRLF and a BOM":   {files{agents: "\uFEFF# 规则\r\n"}, files{agents: crlf("\n" + block)}},
		"block saved anew": {files{agents: "\uFEFF" + crlf(block) + "More."}, nil},
		"edited block":     {files{agents: strings.Replace(block, "`pass`", "yes", 1)}, nil},
		"UTF-16":           {files{agents: "\xff\xfeA\x00"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root, err := filepath.EvalSymlinks(t.TempDir())
			must(t, err)
			for name, text := range c.before {
				must(t, os.WriteFile(filepath.Join(root, name), []byte(text), 0o600))
			}
			for run := range 2 {
				s, err := Prepare(verify.Survey{Root: root, Branch: "main", Policy: ".github/proofmark.yml"}, Action{"example/proofmark@v1"})
				must(t, err)
				must(t, s.Write())
				for _, name := range []string{agents, claude} {
					if got, want := s.tree.read(name).text, c.before[name]+c.added[name]; got != want {
						t.Errorf("run %d: %s is %q, want %q", run+1, name, got, want)
					}
				}
			}
		})
	}
}
