package rules

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

const recordRemedy = "Run the plan's verification commands, and commit what they print as the record."

var (
	shownCommand = regexp.MustCompile("(?m)^[$>] \\S|`[^`\n]+`")
	// timedTotal is a runner's count of all its tests together with how long they took.
	timedTotal = regexp.MustCompile(`(?s)\d (?:tests?|passed)\b.*\d\.\d+ ?m?s\b|\btests \d.*\bduration_ms \d`)
	testStart  = regexp.MustCompile(`^\s*(?:func Test|(?:async )?def test|(?:test|it)\(|#\[test\])`)
)

// staleRecord judges a record that equals an earlier one. The same commands can honestly print the same again, so it
// blocks only what they cannot have printed.
func staleRecord(r heldReceipt, files project.Files, earlier string) []Finding {
	level, why := policy.Warn, "so it may not be this run's"
	if command := unshownCommand(r); command != "" {
		level, why = policy.Block, fmt.Sprintf("and does not show this plan's command %.160q", command)
	} else if timedTotal.MatchString(r.Text) && gainsTests(files) {
		level, why = policy.Block, "with the same test totals and times although the change adds tests"
	}
	return withRemedy(aboutReceipt(r.Receipt, level, 0, "is the same as %s, %s", earlier, why), recordRemedy)
}

// unshownCommand returns a command of the plan that a record does not show. A record that shows no commands at all is
// bare output, and nothing is missing from it.
func unshownCommand(r heldReceipt) string {
	if !shownCommand.MatchString(r.Text) {
		return ""
	}
	shown := strings.Join(strings.Fields(r.Text), " ")
	for _, command := range r.plan.Commands {
		for _, part := range scriptParts(command.Script) {
			if !strings.Contains(shown, part) {
				return part
			}
		}
	}
	return ""
}

func gainsTests(files project.Files) bool {
	gained := 0
	for _, file := range files.Of(policy.Test) {
		gained += countTestStarts(file.Added) - countTestStarts(file.Removed)
	}
	return gained > 0
}

func countTestStarts(lines []change.Line) int {
	count := 0
	for _, line := range lines {
		if testStart.MatchString(line.Text) {
			count++
		}
	}
	return count
}
