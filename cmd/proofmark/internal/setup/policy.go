package setup

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/proofmark/proofmark/verify"
)

const (
	policyTitle = "## Proofmark's policy. It is read from the base branch, and every key is optional.\n\n" +
		"## Report on every pull request, and stop none. Change it to `enforce` once you trust the reports.\nmode: report\n\n"
	policyHarness = "## A harness was found, so a change to source must come with its receipts. To let other work through:\n# evidence: optional\n"
	policyLists   = "## Plans and task lists are checked where a change has one. To ask every change for one, write `plan`.\nevidence: optional\n" +
		"## They are found in the usual places. To add others:\n# plans: [\"design/*.md\"]\n"
	policyCarried = "\n## Carried over from this repository's workflows.\n"
	policyFound   = "\n## Found in this repository. While a key is commented out, its value follows the repository's manifests.\n"
	policyBlank   = "## No test suite was found. Name one here, unless a manifest will: for example\n# test: make check\n"
)

func (s Setup) policy() (edit, error) {
	text, err := policyText(s.survey, s.ci)
	return whole(s.tree.read(s.survey.Policy), text, "yours stays in force"), err
}

// TrialPolicy is the policy that init would write, for a look at past changes. It asks for no evidence, and passes on
// no address of a service, since on a person's machine that may be a real one.
func TrialPolicy(survey verify.Survey) (string, error) {
	ci := Setup{survey: survey, tree: workTree(survey.Root)}.readCI()
	ci.ofJob, survey.Harnesses = nil, nil
	return policyText(survey, ci)
}

// keys are some of the policy's, for its top or for one project.
type keys struct {
	Path     string   `yaml:"path,omitempty"`
	Setup    []string `yaml:"setup,omitempty"`
	Test     string   `yaml:"test,omitempty"`
	Image    string   `yaml:"image,omitempty"`
	Env      []string `yaml:"env,omitempty"`
	Projects []keys   `yaml:"projects,omitempty"`
}

// text puts the keys of a lone project at the top, if that is where it lies.
func (k keys) text() (string, error) {
	if len(k.Projects) == 1 && k.Projects[0].Path == "." {
		env := k.Env
		k = k.Projects[0]
		k.Path, k.Env = "", env
	}
	text, err := yaml.Marshal(k)
	return strings.TrimPrefix(string(text), "{}\n"), err
}

// policyText leaves what was found commented out. Once set, a guess that cannot run on the base would no longer be
// dropped, and the image would stay behind when the project's version moves.
func policyText(survey verify.Survey, ci carried) (string, error) {
	set := keys{Env: slices.Sorted(maps.Keys(ci.ofJob))}
	for _, name := range slices.Sorted(maps.Keys(ci.plain)) {
		set.Env = append(set.Env, name+"="+ci.plain[name])
	}
	var found keys
	for _, p := range survey.Projects {
		// An entry speaks of the first project in its folder.
		isFirst := len(found.Projects) == 0 || found.Projects[len(found.Projects)-1].Path != p.Path
		if !isFirst || p.Toolchain == "" && p.Suite == "" && len(survey.Projects) > 1 {
			continue
		}
		if ci.tests[p.Path] != "" {
			set.Projects, p.Suite = append(set.Projects, keys{Path: p.Path, Test: ci.tests[p.Path]}), ""
		}
		found.Projects = append(found.Projects, keys{Path: p.Path, Setup: p.Setup, Test: p.Suite, Image: p.Image})
	}
	setText, setErr := set.text()
	foundText, foundErr := found.text()
	text := policyTitle + policyLists
	if len(survey.Harnesses) > 0 {
		text = policyTitle + policyHarness
	}
	if setText != "" {
		text += policyCarried + setText
	}
	text += policyFound
	for line := range strings.Lines(foundText) {
		text += "# " + line
	}
	if len(ci.tests) == 0 && !slices.ContainsFunc(survey.Projects, func(p verify.SurveyedProject) bool { return p.HasTests }) {
		text += policyBlank
	}
	return text, errors.Join(setErr, foundErr)
}
