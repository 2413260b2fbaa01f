package report

import (
	"strings"

	"github.com/proofmark/proofmark/verify"
)

const notAFinding = "Proofmark could not finish. That says nothing against the change."

// furtherCauses leaves out a lone cause that the headline has just told.
func furtherCauses(r verify.Result) []string {
	if len(r.Causes) == 1 && strings.Contains(r.Headline, r.Causes[0]) {
		return nil
	}
	return r.Causes
}

// execution says how much of the product ran, or why none did.
func execution(r verify.Result) string {
	if len(r.Steps) == 0 {
		if r.NotExecuted == "" {
			return "Nothing was executed."
		}
		return "Nothing was executed: " + strings.TrimSuffix(r.NotExecuted, ".") + "."
	}
	if len(r.Causes) > 0 && r.Exercised != verify.ExercisedArtifact {
		// A step that was cut short may have run anything.
		return "These steps ran; the verification was not completed."
	}
	switch r.Exercised {
	case verify.ExercisedArtifact:
		return "The program itself was run, not only its tests."
	case verify.ExercisedTests:
		return "The tests were run. The program itself was not run."
	case verify.ExercisedNothing:
		return "Neither a test nor the program itself was run."
	}
	return ""
}

// provenance names what was judged, and how.
func provenance(r verify.Result) string {
	labelled := func(label, value string) string {
		if value == "" {
			return ""
		}
		return label + " " + value
	}
	return joinKnown(" · ", labelled("head", shortCommit(r.Head)), labelled("base", shortCommit(r.Base)),
		labelled("depth", r.Depth), labelled("sandbox", r.Sandbox), labelled("image", r.Image))
}

func shortCommit(revision string) string {
	if len(revision) >= 40 && strings.Trim(revision, "0123456789abcdef") == "" {
		return revision[:7]
	}
	return revision
}
