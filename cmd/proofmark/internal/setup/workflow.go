package setup

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/proofmark/proofmark/verify"
)

const (
	workflowPath = ".github/workflows/proofmark.yml"
	placeholder  = "OWNER/proofmark@REF"
	stepsKey     = "    steps:\n"
)

//go:embed workflow.yml
var workflowTemplate string

var (
	actionForm    = regexp.MustCompile(`^\w[\w-]*(/[\w.-]+)+@[\w./+-]+$`)
	usesProofmark = regexp.MustCompile(`(?mi)^[ \t-]*uses:\s*["']?([\w-]+/proofmark(?:/host)?@[\w./+-]+)`)
	// imageForm keeps what a manifest says from being more than one word of a command.
	imageForm = regexp.MustCompile(`^\w([\w.:/@-]*\w)?$`)
	// filterSyntax escapes what a branch's name may hold and GitHub's branch filter would read as a pattern.
	filterSyntax = strings.NewReplacer("+", `\+`, "!", `\!`, "]", `\]`)
)

// Action is the repository and revision that a workflow takes Proofmark from.
type Action struct{ uses string }

// ParseAction reads OWNER/NAME@REF. An empty text is the zero Action.
func ParseAction(text string) (Action, error) {
	switch {
	case strings.HasPrefix(text, "OWNER/") || strings.HasSuffix(text, "@REF"):
		return Action{}, fmt.Errorf("the action %q is a placeholder; put a GitHub account for OWNER, and a commit or tag for REF", text)
	case text != "" && !actionForm.MatchString(text):
		return Action{}, fmt.Errorf("the action %q is not of the form %s", text, placeholder)
	}
	return Action{text}, nil
}

func (s Setup) workflow(f file, action Action) (edit, error) {
	uses := action.uses
	if match := usesProofmark.FindStringSubmatch(f.text); match != nil {
		uses = cmp.Or(uses, match[1])
	}
	text, err := workflowText(s.survey.Branch, uses, s.ci, imagesOf(s.survey)...)
	return whole(f, text, "to start afresh, delete it and run init again"), err
}

// imagesOf are those that tests run in, or the top's where there are no tests yet.
func imagesOf(survey verify.Survey) (images []string) {
	for _, p := range survey.Projects {
		if (p.HasTests || len(survey.Projects) == 1) && !slices.Contains(images, p.Image) {
			images = append(images, p.Image)
		}
	}
	return images
}

// findWorkflow prefers a workflow that runs Proofmark under another file name: a second one would be a second check.
func (s Setup) findWorkflow() file {
	usual := s.tree.read(workflowPath)
	if usual.exists || usual.fault != nil {
		return usual
	}
	names, _ := fs.Glob(os.DirFS(string(s.tree)), ".github/workflows/*.y*ml")
	for _, name := range names {
		if other := s.tree.read(name); usesProofmark.MatchString(other.text) {
			return other
		}
	}
	return usual
}

func workflowText(branch, uses string, ci carried, images ...string) (string, error) {
	branches, err := yaml.Marshal(struct {
		Branches []string `yaml:"branches,flow"`
	}{[]string{filterSyntax.Replace(branch)}})
	services, servicesErr := indented("services", ci.services, "    ")
	env, envErr := indented("env", ci.ofJob, "        ")
	filled := strings.NewReplacer("branches: [main]", strings.TrimSpace(string(branches)), placeholder, uses, stepsKey, services+stepsKey+pullSteps(images))
	return filled.Replace(strings.ReplaceAll(workflowTemplate, "\r\n", "\n")) + env, errors.Join(err, servicesErr, envErr)
}

// indented writes a key with its mapping, or nothing for an empty one.
func indented[Value any](key string, mapping map[string]Value, indent string) (string, error) {
	if len(mapping) == 0 {
		return "", nil
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := encoder.Encode(map[string]map[string]Value{key: mapping})
	return indent + strings.ReplaceAll(strings.TrimSuffix(text.String(), "\n"), "\n", "\n"+indent) + "\n", err
}

// pullSteps pull with the runner's credentials, which the action does not get. If one fails, the action tries itself.
func pullSteps(images []string) string {
	var steps strings.Builder
	for _, image := range images {
		if imageForm.MatchString(image) {
			fmt.Fprintf(&steps, "      - run: docker pull %s # with the runner's credentials; keep it the image that the tests run in\n", image)
			steps.WriteString("        continue-on-error: true\n")
		}
	}
	return steps.String()
}
