package rules

import (
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

var replayRules = []Rule[ReplayFacts]{replayNone, replayFailed, replayFlaky, recordContradicted, criterionFailed}

var replayNone = Rule[ReplayFacts]{
	ID:    "replay-none",
	Level: policy.Block,
	Basis: Ran,
	Help: Help{
		Summary: "there is nothing to run",
		Finds: "Program logic changed and there is nothing to run: the base has no suite, and the plan has no verification " +
			"command or only ones that print or look at files, such as `echo` and `grep`. It blocks only a " +
			"pull request with receipts. Any other gets a warning and is `unverified`, unless the policy gives this rule a level. " +
			"In a repository of several projects, it warns of the changed program files that no project's tests ran on.",
		Why:      "With nothing to run, the agent's word is all that stands behind the change.",
		Innocent: "The project has tests that Proofmark cannot find, or the changed files are not a program.",
		Remedy: "Give the plan a verification command that runs the changed code, or have a maintainer name the suite " +
			"with `test` in the policy.",
	},
	Check: func(facts *ReplayFacts) []Finding {
		source := facts.Files.Of(policy.Source)
		first := slices.IndexFunc(source, isProgram)
		setupFailed := slices.ContainsFunc(facts.Replay.Results, func(result replay.Result) bool {
			return result.Kind == run.Setup && result.Status == replay.Failed
		})
		if first < 0 || setupFailed || len(facts.Replay.Causes) > 0 || facts.CutShort {
			return nil
		}
		if facts.Replay.RanCode() {
			return untestedFindings(facts.Replay.Untested)
		}
		finding := Finding{
			Message:       fmt.Sprintf("%q changed, but there is no suite or verification command to run", source[first].Path),
			Place:         claims.Place{Path: source[first].Path},
			NeedsReceipts: true,
		}
		for _, result := range facts.Replay.Results {
			if result.Kind == run.Verification {
				finding.Message = fmt.Sprintf("%q changed, but there is no suite, and the plan's %s runs no code",
					source[first].Path, run.Brief(result.Command))
				finding.Place, finding.Run = result.Place, result.Run
				break
			}
		}
		return []Finding{finding}
	},
}

func untestedFindings(files []string) []Finding {
	if len(files) == 0 {
		return nil
	}
	return []Finding{{
		Message: "no project's tests ran on " + words.Quoted(files, 5), Place: claims.Place{Path: files[0]}, Lowered: "other tests did run",
		Remedy: "Add tests for that code, or have a maintainer say how it is set up and tested under `projects` in the policy.",
	}}
}

// NothingRan returns the cause for which a change is unverified when its logic could not be run and no rule blocks that.
// A policy that gives the rule a level has decided the matter.
func NothingRan(facts ReplayFacts, findings []Finding) (causes []string) {
	_, decided := facts.Policy.Rules[replayNone.ID]
	if facts.Replay.RanCode() {
		return nil
	}
	for _, finding := range findings {
		if finding.Rule == replayNone.ID && finding.Level != policy.Block && !decided {
			causes = append(causes, finding.Message+"; name the suite with `test` in the policy, or accept this with `replay-none: warn` under `rules`")
		}
	}
	return causes
}

var replayFlaky = Rule[ReplayFacts]{
	ID:    "replay-flaky",
	Level: policy.Warn,
	Basis: Ran,
	Help: Help{
		Summary: "a check passes only sometimes",
		Finds: "A command failed, but it or each of its failed tests passed in another try in a fresh checkout. Or a test " +
			"passed once and then failed in every run, which points to state that it leaves outside the checkout.",
		Why:      "A pass that depends on luck proves little, and the next pull request may be the unlucky one.",
		Innocent: "The network or an overloaded machine caused the failure, or the test was unreliable before the change.",
		Remedy:   "Find what the failure depends on, such as timing, order or a port, and remove that dependence.",
	},
	Check: func(facts *ReplayFacts) []Finding {
		var findings []Finding
		for _, result := range facts.Replay.Results {
			switch result.Status {
			case replay.Flaky:
				findings = append(findings, flakyFinding(result))
			case replay.Leftover:
				message := fmt.Sprintf("%s fails in %s", replaySubject(result), leftoverTests(result.Step))
				finding := replayFinding(result, message)
				finding.Remedy = leftoverRemedy
				findings = append(findings, finding)
			}
		}
		for _, result := range facts.Replay.Criteria {
			if result.Status == replay.Leftover && !replayTells(facts.Replay, result) {
				findings = append(findings, Finding{
					Message: fmt.Sprintf("a criterion of task %s fails in %s", result.Task, leftoverTests(result.Step)),
					Place:   claims.Place{Path: result.Plan, Line: result.Criterion.Line}, Run: result.Run, Task: result.Task, Remedy: leftoverRemedy,
				})
			}
		}
		return findings
	},
}

const leftoverRemedy = "Have the tests clean up after themselves, or have a maintainer clear that state with `reset` in the policy."

func leftoverTests(step *run.Step) string {
	return namedTests(step.FailedTests()) + ", which passed only in an earlier run; the likely cause is leftover state outside the checkout, such as a database"
}

// flakyFinding shows the first try, which failed.
func flakyFinding(result replay.Result) Finding {
	message := replaySubject(result) + " failed, then passed in a fresh checkout"
	if result.Step.Failed() && result.Kind != run.Setup {
		message = fmt.Sprintf("%s failed in each of %d tries, but every test passed in one of them", replaySubject(result), len(result.Tries))
	}
	result.Step, result.Tries = result.Tries[0], nil
	if failed := result.New(); len(failed) > 0 {
		message += "; the first try failed in " + namedTests(failed)
	}
	return replayFinding(result, message)
}

var recordContradicted = Rule[ReplayFacts]{
	ID:    "record-contradicted",
	Level: policy.Block,
	Basis: Ran,
	Help: Help{
		Summary: "the E2E record shows tests that do not exist",
		Finds: "The E2E record shows passes of tests that the replay does not report and that the test files of no " +
			"commit contain. It warns when the replay lists no test names to compare with. Times, colours, ports, " +
			"totals, sub-tests and parameters may differ.",
		Why:      "Output of a test that never existed was written, not recorded.",
		Innocent: "The tests were renamed or removed after the run, before they were ever committed.",
		Remedy:   "Commit the missing tests, or run the verification again and record its real output.",
	},
	Check: func(facts *ReplayFacts) []Finding {
		var findings []Finding
		for _, record := range facts.Replay.Records {
			if len(record.Unknown) == 0 {
				continue
			}
			finding := Finding{
				Message: fmt.Sprintf("the E2E record shows a pass of %s, which the replay did not run and no commit contains",
					namedTests(record.Unknown)),
				Place: claims.Place{Path: record.Path, Line: record.Line(record.Unknown[0])},
				Run:   record.Run,
			}
			if !record.Comparable {
				finding.Level = policy.Warn
				finding.Message = fmt.Sprintf("the E2E record shows a pass of %s, which no commit contains; the replay "+
					"lists no such names to compare with", namedTests(record.Unknown))
			}
			findings = append(findings, finding)
		}
		return findings
	},
}

// namedTests quotes the first few tests: test "A", or tests "A", "B", "C" and 4 more.
func namedTests(tests []testresult.Test) string {
	if len(tests) == 1 {
		return fmt.Sprintf("test %q", tests[0].Name)
	}
	var names []string
	for _, test := range tests {
		names = append(names, test.Name)
	}
	return "tests " + words.Quoted(names, 3)
}
