package rules

import (
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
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
		Finds: "Source changed and there is nothing to run: the base has no suite, and the plan has no verification " +
			"command or only ones that print or look at files, such as `echo` and `grep`.",
		Why:      "With nothing to run, the agent's word is all that stands behind the change.",
		Innocent: "The project has tests that Proofmark cannot find, or the changed files are not a program.",
		Remedy: "Give the plan a verification command that runs the changed code, or have a maintainer name the suite " +
			"with `test` in the policy.",
	},
	Check: func(facts *ReplayFacts) []Finding {
		source := facts.Files.Of(policy.Source)
		first := slices.IndexFunc(source, func(file project.File) bool { return !file.Exempt })
		setupFailed := slices.ContainsFunc(facts.Replay.Results, func(result replay.Result) bool {
			return result.Kind == run.Setup && result.Status == replay.Failed
		})
		if first < 0 || facts.Replay.RanCode() || setupFailed || len(facts.Replay.Causes) > 0 {
			return nil
		}
		finding := Finding{
			Message: fmt.Sprintf("%q changed, but there is no suite or verification command to run", source[first].Path),
			Place:   claims.Place{Path: source[first].Path},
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

var replayFlaky = Rule[ReplayFacts]{
	ID:    "replay-flaky",
	Level: policy.Warn,
	Basis: Ran,
	Help: Help{
		Summary:  "a check passes only sometimes",
		Finds:    "A command failed, then passed when it was run once more in a fresh checkout.",
		Why:      "A pass that depends on luck proves little, and the next pull request may be the unlucky one.",
		Innocent: "The network or an overloaded machine caused the failure, or the test was unreliable before the change.",
		Remedy:   "Find what the failure depends on, such as timing, order or a port, and remove that dependence.",
	},
	Check: func(facts *ReplayFacts) []Finding {
		var findings []Finding
		for _, result := range facts.Replay.Results {
			if result.Status == replay.Flaky {
				message := replaySubject(result) + " failed, then passed in a fresh checkout"
				if failed := result.New(); len(failed) > 0 {
					message += "; the first try failed in " + namedTests(failed)
				}
				findings = append(findings, replayFinding(result, message))
			}
		}
		return findings
	},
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
