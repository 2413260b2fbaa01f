package verify_test

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/verify"
)

// summaries gives, for a header line's key, the value that a result has. testdata/scenarios/README.md describes them.
var summaries = map[string]func(verify.Result) string{
	"runs": runsRead,
	"tasks": func(r verify.Result) string {
		return byTask(r, func(t verify.Task) string { return string(t.Standing) })
	},
	"criteria": func(r verify.Result) string { return byTask(r, criterionStandings) },
	"ran":      stepsReplayed,
	"proof":    proofs,
	"tests":    newTestStates,
	"lines":    lineStates,
	"reach":    func(r verify.Result) string { return byTask(r, func(t verify.Task) string { return string(t.Reach) }) },
	"steps":    func(r verify.Result) string { return strconv.Itoa(len(r.Steps)) },
}

func assertsSomething(key string) bool {
	return summaries[key] != nil || slices.Contains([]string{"want", "says", "verdict"}, key)
}

// unmet lists the ways in which a result differs from a scenario's header.
func unmet(s *scenario.Scenario, result verify.Result) []string {
	faults := unmetFindings(s.Values("want"), result.Findings)
	if want := wantedVerdict(s); result.Verdict != want {
		faults = append(faults, fmt.Sprintf("verdict %s, want %s", result.Verdict, want))
	}
	for _, text := range s.Values("says") {
		if !strings.Contains(everythingSaid(result), text) {
			faults = append(faults, fmt.Sprintf("nothing says %q", text))
		}
	}
	for _, key := range s.Keys() {
		if summary := summaries[key]; summary != nil {
			if got, want := summary(result), s.Values(key); !slices.Equal(want, []string{got}) {
				faults = append(faults, fmt.Sprintf("the result has %q, the header %q", key+": "+got, want))
			}
		} else if !assertsSomething(key) && !slices.Contains([]string{"from", "depth", "needs", "golden"}, key) {
			// A misspelt line would otherwise check nothing.
			faults = append(faults, fmt.Sprintf("unknown header line %q", key+":"))
		}
	}
	return faults
}

func unmetFindings(wanted []string, findings []verify.Finding) (faults []string) {
	var found []string
	for _, f := range findings {
		line := wantLine(f)
		found = append(found, line)
		if f.Level != verify.Note && !slices.Contains(wanted, line) {
			faults = append(faults, "surplus finding: "+line)
		}
		if f.Message == "" || f.Remedy == "" {
			faults = append(faults, line+" lacks a message or a remedy")
		}
	}
	for _, line := range wanted {
		if !slices.Contains(found, line) {
			faults = append(faults, "missing finding: "+line)
		}
	}
	return faults
}

func wantedVerdict(s *scenario.Scenario) verify.Verdict {
	verdict := verify.Pass
	if slices.ContainsFunc(s.Values("want"), func(want string) bool { return strings.HasPrefix(want, "block ") }) {
		verdict = verify.Blocked
	}
	return cmp.Or(verify.Verdict(s.Value("verdict")), verdict)
}

// wantLine writes a finding as a header asks for it: level, rule, and all that it has of path, line and task.
func wantLine(f verify.Finding) string {
	line := fmt.Sprintf("%s %s", f.Level, f.Rule)
	if quoted := strconv.Quote(f.Path); quoted != `"`+f.Path+`"` || strings.Contains(f.Path, " ") {
		line += " " + quoted
	} else if f.Path != "" {
		line += " " + f.Path
	}
	if f.Line != 0 {
		line += fmt.Sprintf(":%d", f.Line)
	}
	if f.Task != "" {
		line += " task " + f.Task
	}
	return line
}

// runsRead counts only the receipts that are there, since a run also lists those that it lacks.
func runsRead(result verify.Result) string {
	var runs []string
	for _, run := range result.Runs {
		receipts := slices.Clone(run.Reviews)
		for _, task := range run.Tasks {
			receipts = append(receipts, task.Receipts...)
		}
		receipts = slices.DeleteFunc(receipts, func(r verify.Receipt) bool { return r.Verdict == "missing" })
		runs = append(runs, fmt.Sprintf("%s, receipts %d", run.Harness, len(receipts)))
	}
	return listed(runs, "; ")
}

// byTask puts each task's id before its description, and leaves out the tasks that have none.
func byTask(result verify.Result, describe func(verify.Task) string) string {
	var runs []string
	for _, run := range result.Runs {
		var tasks []string
		for _, task := range run.Tasks {
			if text := describe(task); text != "" {
				tasks = append(tasks, task.ID+" "+text)
			}
		}
		runs = append(runs, listed(tasks, ", "))
	}
	return listed(runs, "; ")
}

func criterionStandings(task verify.Task) string {
	var standings []string
	for _, criterion := range task.Criteria {
		standings = append(standings, string(criterion.Standing))
	}
	return strings.Join(standings, " ")
}

// stepsReplayed leaves out criteria and controls, whose outcomes have lines of their own.
func stepsReplayed(result verify.Result) string {
	var steps []string
	for _, step := range result.Steps {
		if step.Kind != "criterion" && step.Kind != "control" {
			steps = append(steps, fmt.Sprintf("%s %s", step.Kind, step.Outcome))
		}
	}
	return listed(steps, ", ")
}

func proofs(result verify.Result) string {
	whole := cmp.Or(string(result.Proof), none)
	if tasks := byTask(result, func(t verify.Task) string { return string(t.Proof) }); tasks != none {
		return whole + "; " + tasks
	}
	return whole
}

func newTestStates(result verify.Result) string {
	if result.TestsUnnamed {
		return "unnamed"
	}
	var tests []string
	for _, test := range result.NewTests {
		tests = append(tests, strings.TrimSpace(fmt.Sprintf("%s %s %s", test.Name, test.State, test.Direct)))
	}
	return listed(tests, ", ")
}

func lineStates(result verify.Result) string {
	var text strings.Builder
	for i, line := range result.Lines {
		if i > 0 && line.Path == result.Lines[i-1].Path {
			text.WriteString(",")
		} else {
			text.WriteString("; " + line.Path)
		}
		fmt.Fprintf(&text, " %d %s", line.Line, line.State)
	}
	return cmp.Or(strings.TrimPrefix(text.String(), "; "), none)
}

const none = "none"

func listed(items []string, separator string) string {
	return cmp.Or(strings.Join(items, separator), none)
}
