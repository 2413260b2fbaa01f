package report

import (
	"slices"
	"strings"

	"github.com/proofmark/proofmark/internal/lists"
	"github.com/proofmark/proofmark/internal/words"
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
		if slices.ContainsFunc(r.Lines, func(line verify.Line) bool { return line.Program }) {
			return "The tests were run, and they start the program itself."
		}
		return "The tests were run. The program itself was not run."
	case verify.ExercisedNothing:
		return "Neither a test nor the program itself was run."
	}
	return ""
}

// projects names those that were run, by the reason for it.
func projects(r verify.Result) string {
	const most = 8
	var sentences []string
	for _, reason := range [][2]string{{"changed", "Projects that changed"}, {"dependent", "Projects that the change may affect"}, {"planned", "Set up for the plan's commands"}} {
		var paths []string
		for _, p := range r.Projects {
			if p.Reason == reason[0] && !slices.Contains(paths, p.Path) {
				paths = append(paths, p.Path)
			}
		}
		if len(paths) > 0 {
			sentences = append(sentences, reason[1]+": "+words.Quoted(paths, most)+".")
		}
	}
	return strings.Join(sentences, " ")
}

// provenance names what was judged, and how.
func provenance(r verify.Result) string {
	labelled := func(label, value string) string {
		if value == "" {
			return ""
		}
		return label + " " + value
	}
	head := labelled("head", shortCommit(r.Head))
	if r.WorkTree {
		head = "the work tree"
	}
	images := []string{r.Image}
	for _, project := range r.Projects {
		images = lists.Union(images, []string{project.Image})
	}
	return joinKnown(" · ", head, labelled("base", shortCommit(r.Base)),
		labelled("depth", r.Depth), labelled("sandbox", r.Sandbox), labelled("image", joinKnown(", ", images...)))
}

func shortCommit(revision string) string {
	if len(revision) >= 40 && strings.Trim(revision, "0123456789abcdef") == "" {
		return revision[:7]
	}
	return revision
}
