package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// LineUnproven is the id of the rule whose findings have a Rank, and TellingLines is how many of them warn.
const (
	LineUnproven = "line-unproven"
	TellingLines = 3
)

var lineUnproven = Rule[ProofFacts]{
	ID:    LineUnproven,
	Level: policy.Warn,
	Basis: Ran,
	Help: Help{
		Summary: "the tests do not hold a changed line",
		Finds: "A changed line of logic that no check runs, or whose small wrong edit no check notices, or a catch-all through which " +
			"alone the tests pass. Each function is reported once, at its most telling line. The three most telling warn, and the rest " +
			"are notes, as are a program's few opening lines, a refactor that brings no test, and work that another rule has found unproven. " +
			"Raised to `block`, it holds for all. It always blocks where the new tests put their own arithmetic in the place of a new function's, which never runs.",
		Why:      "One test that fails without the work says nothing of the branches that it never takes, or of the values that it never checks.",
		Innocent: "The edit changes nothing that can be seen, as in a cache or a shortcut. Or another job's tests hold the line.",
		Remedy:   "Add a test that runs the line, and that fails with the edit.",
	},
	Check: func(facts *ProofFacts) []Finding {
		var findings []Finding
		for _, lines := range byFunction(facts.Proof.Lines) {
			if finding, found := aboutFunction(lines); found {
				findings = append(findings, finding)
			}
		}
		slices.SortStableFunc(findings, func(a, b Finding) int {
			return cmp.Or(b.Rank-a.Rank, strings.Compare(a.Place.Path, b.Place.Path), a.Place.Line-b.Place.Line)
		})
		warnings := 0
		for i, finding := range findings {
			switch {
			case finding.Level == policy.Block || facts.Policy.Rules[LineUnproven] == policy.Block:
			case warnings == TellingLines || finding.Rank < leastTelling || isSaidAlready(facts.Proof, finding):
				findings[i].Level = policy.Note
			default:
				warnings++
			}
		}
		return findings
	},
}

func byFunction(lines []control.Line) (groups [][]control.Line) {
	index := map[[2]string]int{}
	for _, line := range lines {
		key := [2]string{line.Path, line.Function}
		if _, known := index[key]; !known {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], line)
	}
	return groups
}

// isSaidAlready is true where the finding would repeat another, or would be about behaviour that is meant to stay.
func isSaidAlready(proof control.Observed, finding Finding) bool {
	isQuiet := func(p control.Proof, refactor bool) bool {
		return p.Status == control.Unproven || refactor && len(p.Tests) == 0
	}
	return isQuiet(proof.Whole, proof.Kind == control.Refactor) || slices.ContainsFunc(proof.Tasks, func(task control.TaskProof) bool {
		return task.Run == finding.Run && task.Task == finding.Task && isQuiet(task.Proof, task.Refactor)
	})
}

// The weights of the ways in which a line can be unproven. Each further such line of its function adds to that.
const (
	masking           = 100
	unrunBranch       = 72
	unrunFunction     = 66
	wrongValue        = 62
	needlessCondition = 58
	needlessStatement = 54
	unrunRefusal      = 50
	oneWayCondition   = 40
	earlyExit         = 38
	opening           = 25

	perLine, mostLines = 3, 10
	// A finding below this is never a warning.
	leastTelling = 50
)

func weightOf(line control.Line, runs bool) int {
	switch name := strings.ToLower(lang.Span{Name: line.Function}.BareName()); {
	case line.Masks:
		return masking
	case line.State != control.LineUnrun && line.State != control.LineRun:
		return 0
	case line.State == control.LineUnrun && !runs && (name == "" || name == "main"):
		return opening
	case line.Leaves && runs:
		return earlyExit
	case line.State == control.LineUnrun && line.Rejects:
		return unrunRefusal
	case line.State == control.LineUnrun && runs, line.Edit.Kind == lang.Entered:
		return unrunBranch
	case line.State == control.LineUnrun:
		return unrunFunction
	case line.OneWay && !line.Clause || line.Edit.Kind == lang.Rethrown:
		return oneWayCondition
	case line.Edit.Kind == lang.Never || line.OneWay:
		return needlessCondition
	case line.Edit.Kind == lang.Dropped:
		return needlessStatement
	}
	return wrongValue
}

func aboutFunction(lines []control.Line) (Finding, bool) {
	runs := slices.ContainsFunc(lines, func(line control.Line) bool { return line.State != control.LineUnrun })
	open := slices.DeleteFunc(slices.Clone(lines), func(line control.Line) bool { return weightOf(line, runs) == 0 })
	if len(open) == 0 {
		return Finding{}, false
	}
	line := slices.MaxFunc(open, func(a, b control.Line) int { return weightOf(a, runs) - weightOf(b, runs) })
	name, tests := "the code outside any function", cmp.Or(words.Quoted(line.Reaching, 2), "the checks")
	if line.Function != "" {
		name = fmt.Sprintf("%q", line.Function)
	}
	weighty := slices.DeleteFunc(slices.Clone(open), func(other control.Line) bool { return other.Leaves && other.Number != line.Number })
	f := Finding{
		Place: claims.Place{Path: line.Path, Line: line.Number}, Run: line.Run, Task: line.Task,
		Rank: weightOf(line, runs) + perLine*min(len(weighty), mostLines), Excerpts: labelled("line", line.Code),
	}
	switch {
	case line.Masks:
		f.Message = fmt.Sprintf("the tests pass only through this catch-all in %s: the code that it guards fails every time that they run it", name)
		f.Remedy = "Add a test in which that code succeeds, and assert on its result."
	case !runs && line.Double != "":
		f.Level, f.Message = policy.Block, fmt.Sprintf("no check runs %s: %q puts a version of its own in its place, which computes something else", name, line.Double)
		f.Remedy = "Have the tests run the real function, and correct it if they then fail."
	case !runs:
		f.Message = "no check runs the changed logic of " + name
		f.Remedy = "Add a test that runs it, with no double in its place, and asserts on the result."
	case line.Edit.Kind == lang.Entered:
		f.Message, f.Remedy = fmt.Sprintf("this line of %s throws every time that a check runs it", name), "Add a test in which it succeeds, and assert on the result."
	case line.State == control.LineUnrun:
		f.Message, f.Remedy = "no check runs this line of "+name, "Add a test with an input that leads here, and assert on the result."
	case line.OneWay:
		outcome, other := "true", "false"
		if line.Edit.Kind == lang.Never {
			outcome, other = other, outcome
		}
		f.Message = fmt.Sprintf("this condition in %s is %s in every check, so none would notice the edit", name, outcome)
		f.Remedy = fmt.Sprintf("Add a test in which it is %s, and assert on the result.", other)
	default:
		f.Message = fmt.Sprintf("no check notices this edit to %s", name)
		f.Remedy = fmt.Sprintf("Add an assertion that fails with the edit. The line is run by %s.", tests)
	}
	if line.State == control.LineRun && line.Edit.Text != "" {
		f.Excerpts = []Excerpt{{"before", line.Code}, {"after", line.Edit.Text}}
	}
	if open = slices.DeleteFunc(open, func(line control.Line) bool { return line.Masks }); runs && len(open) > 1 {
		f.Message += fmt.Sprintf("; %d of its %d changed lines are unproven", len(open), len(lines))
	}
	return f, true
}
