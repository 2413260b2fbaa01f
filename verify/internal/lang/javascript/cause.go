package javascript

import (
	"regexp"

	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

var (
	printedAssertion = regexp.MustCompile(`(?m)^\s*(AssertionError\b|code: 'ERR_ASSERTION'|(Error: )?expect\()`)
	printedLoad      = regexp.MustCompile(`(?m)^\s*(TypeError: .*[^)] is not a (function|constructor)|(name: ')?ReferenceError\b|SyntaxError: The requested module|(Error.*: )?Cannot find (module|package))`)
)

// printedCause is what a reporter's text tells of a failure. The hook, which has the error itself, tells more.
func printedCause(detail string) testresult.Cause {
	switch {
	case printedAssertion.MatchString(detail):
		return testresult.Assertion
	case printedLoad.MatchString(detail):
		return testresult.Load
	}
	return ""
}
