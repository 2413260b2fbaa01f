package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/report/internal/columns"
	"github.com/proofmark/proofmark/verify"
)

const (
	criterionKind = "criterion"
	controlKind   = "control"

	controlsExplained = "These runs remove or alter the work on purpose, to see whether a check notices. A failure here is not a failure of the change."
)

// stepFacts says why a step ran, where, what it counted and how long it took.
func stepFacts(s verify.Step) string {
	kind := s.Kind
	if try, onHead := strings.CutPrefix(s.Tree, "head"); kind == controlKind {
		kind = joinKnown(": ", "proof", s.Tree)
	} else if onHead {
		kind += try
	} else if s.Tree != "" {
		kind += " on " + s.Tree
	}
	var tests string
	if total := s.Tests.Passed + s.Tests.Failed + s.Tests.Skipped; total > 0 {
		failed := "failed"
		if s.Outcome == verify.StepNoticed {
			failed = "noticed"
		} else if s.Kind == controlKind {
			failed = "did not pass"
		}
		tests = joinKnown(", ", words.Count(total, "test"), some(s.Tests.Failed, failed), some(s.Tests.Skipped, "skipped"))
	}
	return joinKnown(" · ", s.Project, kind, tests, duration(s.Seconds))
}

func stepFails(s verify.Step) bool {
	return stepStatus(s).look == failedLook
}

// commandLine shortens a command to fit a row, and says whether nothing was cut.
func commandLine(command string, limit int) (line string, whole bool) {
	command = strings.TrimSpace(Plain(command))
	line, rest, _ := strings.Cut(command, "\n")
	if rest != "" {
		line += " …"
	}
	line = columns.Clip(line, limit)
	return line, line == command
}

// tail keeps the end of a log, where a failure is told.
func tail(text string, keep int) string {
	// Cleaning is the costly part, so most of a long log is dropped before it.
	lines := strings.Split(strings.TrimRight(text, "\r\n"), "\n")
	dropped := max(0, len(lines)-keep)
	lines = strings.Split(strings.TrimRight(Plain(strings.Join(lines[dropped:], "\n")), "\n"), "\n")
	cut := dropped + max(0, len(lines)-keep)
	lines = lines[cut-dropped:]
	for i, line := range lines {
		lines[i] = columns.Clip(line, 300)
	}
	if cut > 0 {
		lines = slices.Insert(lines, 0, "… "+words.Count(cut, "earlier line")+" left out")
	}
	return strings.Join(lines, "\n")
}

// stepGroup holds the steps of one kind. There can be dozens, so the report sums them up in one row.
type stepGroup struct {
	name, explanation string
	steps             []verify.Step
	// edits are the lines that were edited one by one, whose many short runs are no steps.
	edits tally
}

// groupSteps sets criteria and controls apart from the steps that each get a row.
func groupSteps(r verify.Result) (rows []verify.Step, groups []stepGroup) {
	criteria, controls := stepGroup{name: "Criteria"}, stepGroup{name: "With the work altered", explanation: controlsExplained}
	for _, line := range r.Lines {
		controls.edits = controls.edits.with(line)
	}
	for _, step := range r.Steps {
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
		if step.Kind == controlKind && step.Outcome == verify.StepPassed {
			ending = "passed for comparison"
		}
		if times[ending]++; times[ending] == 1 {
			endings = append(endings, ending)
		}
		seconds += step.Seconds
	}
	for i, ending := range endings {
		endings[i] = some(times[ending], strings.Replace(ending, "no result", "with no result", 1))
	}
	runs := fmt.Sprintf("%s (%s) · %s", words.Count(len(g.steps), "run"), strings.Join(endings, ", "), duration(seconds))
	if g.edits.proven+g.edits.run == 0 {
		return runs
	}
	return fmt.Sprintf("%d of %s noticed · %s", g.edits.proven, words.Count(g.edits.proven+g.edits.run, "line edit"), runs)
}
