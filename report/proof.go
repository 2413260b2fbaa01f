package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/proofmark/proofmark/verify"
)

const (
	criterionKind = "criterion"
	controlKind   = "control"

	controlsExplained = "A control alters the work on purpose, so a check that fails there is not a failure of the change."
)

// proofStatus never has the look of a failure: whether a missing proof blocks is a finding's to say.
func proofStatus(p verify.Proof) status {
	switch p {
	case "":
		return status{words: "–"}
	case verify.Proven:
		return status{seenLook, string(p)}
	case verify.Weak, verify.Unproven:
		return status{warningLook, string(p)}
	default:
		return status{uncheckedLook, string(p)}
	}
}

// showsWholeProof is true when no task's row tells of proof, as without a plan.
func showsWholeProof(r verify.Result) bool {
	return r.Proof != "" && !slices.ContainsFunc(r.Runs, func(run verify.Run) bool { return columnsOf(run.Tasks).proof })
}

// criteriaLabel counts criteria, and says whether any was run.
func criteriaLabel(criteria []verify.Criterion) (label string, ran bool) {
	if len(criteria) == 0 {
		return "", false
	}
	by := map[verify.Standing]int{}
	for _, criterion := range criteria {
		by[criterion.Standing]++
	}
	observed := fmt.Sprintf("%d of %s observed", by[verify.Observed], count(len(criteria), "criterion"))
	return joinKnown(", ", observed, some(by[verify.Refuted], string(verify.Refuted))), by[verify.Observed]+by[verify.Refuted] > 0
}

// controlStatus never has the look of a failure either, since a control is often meant to fail.
func controlStatus(outcome verify.StepOutcome) status {
	switch outcome {
	case verify.StepNoticed, verify.StepPassed:
		return status{seenLook, string(outcome)}
	case verify.StepUnnoticed:
		return status{noteLook, "not noticed"}
	case verify.StepFailed:
		return status{noteLook, "did not pass"}
	case verify.StepTimedOut:
		return status{uncheckedLook, "timed out"}
	default:
		return status{uncheckedLook, "no result"}
	}
}

// stepGroup is the steps of a kind that comes in numbers, and so is summed up.
type stepGroup struct {
	name, explanation string
	steps             []verify.Step
}

// groupSteps sets criteria and controls apart from the steps that each get a row.
func groupSteps(all []verify.Step) (rows []verify.Step, groups []stepGroup) {
	criteria, controls := stepGroup{name: "Criteria"}, stepGroup{name: "Controls", explanation: controlsExplained}
	for _, step := range all {
		switch step.Kind {
		case criterionKind:
			criteria.steps = append(criteria.steps, step)
		case controlKind:
			controls.steps = append(controls.steps, step)
		default:
			rows = append(rows, step)
		}
	}
	return rows, slices.DeleteFunc([]stepGroup{criteria, controls}, func(g stepGroup) bool { return len(g.steps) == 0 })
}

// summary counts the steps by how they ended: "5 runs (4 noticed, 1 with no result) · 3.0s".
func (g stepGroup) summary() string {
	var endings []string
	var seconds float64
	times := map[string]int{}
	for _, step := range g.steps {
		ending, _, _ := strings.Cut(stepStatus(step).words, ",")
		if times[ending]++; times[ending] == 1 {
			endings = append(endings, ending)
		}
		seconds += step.Seconds
	}
	for i, ending := range endings {
		endings[i] = some(times[ending], strings.Replace(ending, "no result", "with no result", 1))
	}
	return fmt.Sprintf("%s (%s) · %s", count(len(g.steps), "run"), strings.Join(endings, ", "), duration(seconds))
}

const differenceLabel = "before (-) and after (+)"

// takeDifference makes one diff of the excerpts "before" and "after", and returns the others as they are.
func takeDifference(all []verify.Excerpt) (difference string, rest []verify.Excerpt) {
	at := slices.IndexFunc(all, func(e verify.Excerpt) bool { return e.Label == "before" })
	if at < 0 || at+1 == len(all) || all[at+1].Label != "after" {
		return "", all
	}
	lines := func(e verify.Excerpt) []byte { return []byte(strings.Trim(Plain(e.Text), "\n") + "\n") }
	var out []string
	// The names and line numbers of a unified diff would be the excerpts', not the file's.
	for _, hunk := range strings.Split(string(diff.Diff("", lines(all[at]), "", lines(all[at+1]))), "\n@@")[1:] {
		_, body, _ := strings.Cut(hunk, "\n")
		out = append(out, strings.TrimSuffix(body, "\n"))
	}
	if len(out) == 0 {
		return "", all
	}
	return strings.Join(out, "\n …\n"), slices.Concat(all[:at], all[at+2:])
}
