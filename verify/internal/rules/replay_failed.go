package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

var replayFailed = Rule[ReplayFacts]{
	ID:    "replay-failed",
	Level: policy.Block,
	Basis: Ran,
	Help: Help{
		Summary: "the work fails when it is run again",
		Finds: "In a clean checkout of the head, the set-up, a verification command or the suite fails in every try, times " +
			"out, or reports a failed test while it exits 0. A new test gets two tries, and one that the base has gets up to " +
			"six. A failing test, test runner or compiler also counts when `| tail`, `|| true` or a later line of the script " +
			"hides it. Tests that fail on the merge base too only warn, unless the E2E record says that they passed. A " +
			"script or target of the project's that names no failed test also warns when the command ignores its failure. A " +
			"task's own command that only looks at files is dropped when it held at that task's commit and a later task outdated it.",
		Why: "The pull request says that these commands pass, and on its committed files they do not.",
		Innocent: "The run depended on a file that was never committed, or on a service or variable that the sandbox " +
			"lacks. `| head`, `kill … || true`, `! command` and a test of `$?` are not failures.",
		Remedy: "Fix what fails. If the command passes for you, commit every file that it needs, and name its variables in the policy's `env`.",
	},
	Check: func(facts *ReplayFacts) []Finding {
		var findings []Finding
		blamed := map[string]bool{}
		for _, result := range facts.Replay.Results {
			switch result.Status {
			case replay.Failed:
				if blameOnce(result, blamed) {
					findings = append(findings, newFailure(result, facts.Policy.Timeout))
				}
			case replay.Inherited:
				findings = append(findings, oldFailure(result, facts.Replay.Records))
			case replay.Passed:
				findings = append(findings, ignoredFailures(result)...)
			}
		}
		return findings
	},
}

// blameOnce notes a result's failed tests and broken suites. It is false for a suite that only repeats earlier ones.
func blameOnce(result replay.Result, blamed map[string]bool) bool {
	known := len(blamed)
	for _, test := range result.New() {
		blamed[test.ID()] = true
	}
	for _, broken := range result.Step.Report.Broken {
		blamed[broken.Suite] = true
	}
	named := len(result.New())+len(result.Step.Report.Broken) > 0
	return result.Kind != run.Suite || !named || len(blamed) > known
}

func replaySubject(result replay.Result) string {
	switch result.Kind {
	case run.Setup:
		return "the set-up " + run.Brief(result.Command)
	case run.Suite:
		return "the suite " + run.Brief(result.Command)
	}
	return "the plan's command " + run.Brief(result.Command)
}

// replayFinding points at the failing test or else the plan's line, and quotes what went wrong.
func replayFinding(result replay.Result, message string) Finding {
	finding := Finding{Message: message, Place: cmp.Or(result.Culprit, result.Place), Run: result.Run, Task: result.Task}
	const most = 3
	quote := func(label, text string) {
		if text = strings.TrimSpace(text); text != "" && len(finding.Excerpts) < most {
			finding.Excerpts = append(finding.Excerpts, Excerpt{Label: label, Text: firstOutputLines(text)})
		}
	}
	tests := result.New()
	if result.Status == replay.Inherited {
		tests = result.Old
	}
	for _, test := range tests {
		quote(test.Name, test.Detail)
	}
	for _, broken := range result.Step.Report.Broken {
		quote(cmp.Or(broken.Suite, "output"), broken.Detail)
	}
	if len(finding.Excerpts) == 0 {
		quote("output", result.Step.Telling())
	}
	return finding
}

func firstOutputLines(text string) string {
	const most = 25
	lines := strings.SplitN(text, "\n", most+1)
	if len(lines) > most {
		lines[most] = "…"
	}
	return strings.Join(lines, "\n")
}

func newFailure(result replay.Result, limit time.Duration) Finding {
	step, subject := result.Step, replaySubject(result)
	if step.TimedOut {
		finding := replayFinding(result, fmt.Sprintf("%s did not finish within %s", subject, limit))
		finding.Remedy = "Make the command end by itself, with no watch mode and no server in the foreground, or have " +
			"a maintainer raise `timeout` in the policy."
		return finding
	}
	message := fmt.Sprintf("%s exits with %d in a clean checkout", subject, step.ExitCode)
	if step.ExitCode == 0 && result.Guessed {
		// A guessed suite may go on after a failure, so that all tests run.
		message = subject + " fails in a clean checkout"
	} else if step.ExitCode == 0 {
		message = subject + " exits with 0 but hides a failure"
	}
	if result.Kind == run.Setup {
		message += ", though it works on the base"
	}
	if what := whatFailed(result); what != "" {
		message += ": " + what
	}
	return replayFinding(result, message)
}

// whatFailed names the tests, or else the part of the command, that failed.
func whatFailed(result replay.Result) string {
	if tests := result.New(); len(tests) > 0 {
		return namedTests(tests) + " failed"
	}
	step := result.Step
	if broken := slices.IndexFunc(step.Report.Broken, func(b testresult.Broken) bool { return b.Suite != "" }); broken >= 0 && len(result.Old) == 0 {
		return fmt.Sprintf("%q does not compile or load", step.Report.Broken[broken].Suite)
	}
	// After an old failure, the last call to fail is the new one.
	if calls := step.FailedCalls(); len(calls) > 0 && calls[len(calls)-1].Text != strings.TrimSpace(result.Command) {
		return exitedWith(calls[len(calls)-1])
	}
	return ""
}

func exitedWith(exit shell.Exit) string {
	return fmt.Sprintf("%s exited with %d", run.Brief(exit.Text), exit.Code)
}

func oldFailure(result replay.Result, records []replay.Record) Finding {
	message := replaySubject(result) + " fails as it does on the base"
	if len(result.Old) > 0 {
		message = fmt.Sprintf("%s fails in %s, as it does on the base", replaySubject(result), namedTests(result.Old))
	}
	for _, record := range records {
		if record.SaysPassed(result) {
			finding := replayFinding(result, fmt.Sprintf("%s, but %q shows a pass", message, record.Path))
			if finding.Place.Path == "" {
				finding.Place.Path, finding.Run = record.Path, record.Run
			}
			finding.Remedy = "Fix the failure, or run the command again and record its real output."
			return finding
		}
	}
	finding := replayFinding(result, message)
	finding.Level, finding.Remedy = policy.Warn, "The change did not cause this. Fix it on the base branch or, if it passes in your CI, give the policy the same `setup` and `env`."
	return finding
}

func ignoredFailures(result replay.Result) []Finding {
	first := slices.IndexFunc(result.Step.Exits, shell.Exit.Doubtful)
	if first < 0 || result.Kind != run.Verification {
		return nil
	}
	finding := replayFinding(result, fmt.Sprintf("%s ignores that %s", replaySubject(result), exitedWith(result.Step.Exits[first])))
	finding.Level = policy.Warn
	finding.Remedy = "If that failure is intended, assert it with `! command` or a test of `$?`; otherwise fix it."
	return []Finding{finding}
}
