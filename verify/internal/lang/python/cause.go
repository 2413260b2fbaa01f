package python

import (
	"regexp"

	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

var printedException = regexp.MustCompile(`(?m)^(?:E\s+|\S+:\d+: )?(assert|Failed|[\w.]*(?:Error|Exception))(?:[: ]|$)`)

// printedCause goes by the last exception that a failure's text names. Only the hook can tell what two of them mean.
func printedCause(detail string) testresult.Cause {
	found := printedException.FindAllStringSubmatch(detail, -1)
	if len(found) == 0 {
		return ""
	}
	switch found[len(found)-1][1] {
	case "assert", "AssertionError", "Failed":
		return testresult.Assertion
	case "ImportError", "ModuleNotFoundError", "NameError", "SyntaxError", "IndentationError", "TabError":
		return testresult.Load
	case "AttributeError", "TypeError":
		return ""
	}
	return testresult.Crash
}
