package report

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify"
)

// file is one file of the evidence folder.
type file struct {
	name, content string
}

var (
	// ownName matches every name that evidenceFiles gives.
	ownName   = regexp.MustCompile(`^(?:build\.log|verdict\.md|report\.html|result\.json|step-\d+-[a-z0-9-]+\.txt)$`)
	notInName = regexp.MustCompile(`[^a-z0-9]+`)
)

func evidenceFiles(r verify.Result) ([]file, error) {
	var result, page strings.Builder
	if err := errors.Join(JSON(&result, r), HTML(&page, r)); err != nil {
		return nil, err
	}
	files := []file{{"build.log", buildLog(r)}}
	for i, step := range r.Steps {
		name := fmt.Sprintf("step-%02d-%s-%s.txt", i+1, namePart(step.Kind), namePart(string(step.Outcome)))
		files = append(files, file{name, transcript(step)})
	}
	return append(files, file{"verdict.md", Markdown(r, 0)}, file{"report.html", page.String()}, file{"result.json", result.String()}), nil
}

func namePart(text string) string {
	const longest = 32
	part := notInName.ReplaceAllString(strings.ToLower(text), "-")
	return cmp.Or(strings.Trim(part[:min(len(part), longest)], "-"), "unknown")
}

// buildLog tells how the checkout was made ready.
func buildLog(r verify.Result) string {
	var setup []string
	for _, step := range r.Steps {
		if step.Kind == "setup" {
			setup = append(setup, transcript(step))
		}
	}
	if len(r.Steps) == 0 {
		setup = append(setup, prose(execution(r))+"\n")
	} else if len(setup) == 0 {
		setup = append(setup, "There was no set-up step.\n")
	}
	return joinKnown("\n\n", prose(provenance(r)), strings.Join(setup, "\n"))
}

func transcript(s verify.Step) string {
	output := strings.TrimRight(s.Output, "\r\n")
	if blank(output) {
		output = "(no output)"
	}
	command := strings.ReplaceAll(strings.TrimSpace(Plain(s.Command)), "\n", "\n  ")
	return Plain(fmt.Sprintf("$ %s\nexit code: %d\nresult: %s · %s\n\n%s\n",
		command, s.ExitCode, stepStatus(s).words, prose(stepFacts(s)), output))
}
