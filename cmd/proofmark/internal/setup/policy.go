package setup

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/proofmark/proofmark/verify"
)

const (
	policyTitle = "## Proofmark's policy. It is read from the base branch, and every key is optional.\n\n"
	policyFound = "## Found in this repository. While a key is commented out, its value follows the repository's manifests.\n"
	policyBlank = "## No test suite was found. Name one here, unless a manifest will: for example\n# test: make check\n"
	policyRest  = "\n## Let pull requests through that were made without a harness. They are still replayed.\n# evidence: optional\n"
)

func (s Setup) policy() (edit, error) {
	text, err := policyText(s.survey)
	return whole(s.tree.read(s.survey.Policy), text, "yours stays in force"), err
}

// policyText leaves what was found commented out. Once set, a guess that cannot run on the base would no longer be
// dropped, and the image would stay behind when the project's version moves.
func policyText(survey verify.Survey) (string, error) {
	type project struct {
		Path  string   `yaml:"path,omitempty"`
		Setup []string `yaml:"setup"`
		Test  string   `yaml:"test,omitempty"`
		Image string   `yaml:"image,omitempty"`
	}
	var listed []project
	for _, p := range survey.Projects {
		// An entry speaks of the first project in its folder.
		isFirst := len(listed) == 0 || listed[len(listed)-1].Path != p.Path
		if isFirst && (p.Toolchain != "" || p.Suite != "" || len(survey.Projects) == 1) {
			listed = append(listed, project{p.Path, p.Setup, p.Suite, p.Image})
		}
	}
	found, err := yaml.Marshal(map[string][]project{"projects": listed})
	if len(listed) == 0 {
		listed = []project{{Path: "."}}
	}
	if only := listed[0]; len(listed) == 1 && only.Path == "." {
		only.Path = ""
		found, err = yaml.Marshal(only)
	}
	var text strings.Builder
	text.WriteString(policyTitle + policyFound)
	for line := range strings.Lines(string(found)) {
		text.WriteString("# " + line)
	}
	if !slices.ContainsFunc(survey.Projects, func(p verify.SurveyedProject) bool { return p.HasTests }) {
		text.WriteString(policyBlank)
	}
	return text.String() + policyRest, err
}
