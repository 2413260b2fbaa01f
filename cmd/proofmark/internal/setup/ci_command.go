package setup

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify"
)

var testTarget = regexp.MustCompile(`(?i)(?:^|[/:_-])tests?(?:$|[.:_-])`)

func runsTests(call verify.Call) bool {
	return call.Kind == "test" && !slices.Contains(call.Words, "install") || call.Kind == "artifact" && len(call.Words) <= 3 && testTarget.MatchString(call.Words[len(call.Words)-1])
}

// ofAnyJob are the actions that bring a checkout, a toolchain or a cache, as Proofmark does for itself.
var ofAnyJob = regexp.MustCompile(`(?i)^actions/(?:checkout|cache)|setup|toolchain|-cache@|harden-runner`)

// obstacle says why a job's test command may not work with the set-up that was found, if it may not.
func obstacle(project verify.SurveyedProject, survey verify.Survey, job ciJob, at int) string {
	step, found := job.Steps[at], strings.Join(append(slices.Clone(project.Setup), project.Suite), " ")
	has := func(word string) bool {
		return regexp.MustCompile(`(?:^|\W)` + regexp.QuoteMeta(word) + `\d*(?:$|\W)`).MatchString(found)
	}
	switch {
	case isExpression(step.Run) || strings.Contains(step.Run, "$GITHUB_") || strings.Contains(step.Run, "$RUNNER_") || step.If != "":
		return "it depends on the job's context"
	case project.Path == "." && len(survey.Projects) > 1:
		return "it may test several projects at once"
	case job.Container.Kind != 0:
		return "its job has a container of its own"
	}
	for _, call := range verify.Calls(step.Run) {
		if program := strings.TrimRight(call.Words[0], "0123456789"); call.Kind != "look" && !has(program) && (project.Suite != "" || call.Kind != "artifact") {
			return fmt.Sprintf("the set-up that was found does not bring %s", brief(program))
		}
	}
	for _, before := range job.Steps[:at] {
		if before.Uses != "" && !ofAnyJob.MatchString(before.Uses) {
			return "it follows " + brief(before.Uses)
		}
		for _, call := range verify.Calls(before.Run) {
			if !isCovered(call, has) {
				return "it follows " + brief(strings.Join(call.Words, " "))
			}
		}
	}
	return ""
}

// isCovered says that the tests cannot need an earlier command: it only checks, or does nothing that the set-up does not.
func isCovered(call verify.Call, has func(word string) bool) bool {
	isExtra := func(word string) bool {
		return !strings.HasPrefix(word, "-") && strings.Trim(word, "./") != "" && !has(word)
	}
	isInstall := len(call.Words) == 2 && call.Kind == "trivial" && has(call.Words[0])
	return call.Kind == "lint" || call.Kind == "look" || call.Words[0] == "echo" || isInstall || !slices.ContainsFunc(call.Words, isExtra) ||
		call.Kind == "build" && has(call.Words[0]) && slices.Contains(call.Words, "./...")
}
