package setup

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/proofmark/proofmark/verify"
)

const (
	policyTitle = "## Proofmark's policy. It is read from the base branch, and every key is optional.\n\n"
	policyFound = "## Found in this repository. While a key is commented out, its value follows the repository's manifests.\n"
	policyBlank = "## No test suite was found. Name one here, unless a manifest at the root will: for example\n# test: make check\n"
	policyRest  = "\n## Let pull requests through that were made without a harness. They are still replayed.\n# evidence: optional\n"
)

func (s Setup) policy() (edit, error) {
	text, err := policyText(s.survey)
	return whole(s.tree.read(s.survey.Policy), text, "yours stays in force"), err
}

// policyText leaves what was found commented out. Once set, a guess that cannot run on the base would no longer be
// dropped, and the image would stay behind when the project's version moves.
func policyText(survey verify.Survey) (string, error) {
	found, err := yaml.Marshal(struct {
		Setup []string `yaml:"setup"`
		Test  string   `yaml:"test,omitempty"`
		Image string   `yaml:"image,omitempty"`
	}{survey.Setup, survey.Suite, survey.Image})
	var text strings.Builder
	text.WriteString(policyTitle + policyFound)
	for line := range strings.Lines(string(found)) {
		text.WriteString("# " + line)
	}
	if survey.Suite == "" {
		text.WriteString(policyBlank)
	}
	return text.String() + policyRest, err
}
