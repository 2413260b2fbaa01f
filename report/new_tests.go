package report

import (
	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/verify"
)

// newTests counts the new tests by what became of them, and names those that did not simply pass.
func newTests(r verify.Result) string {
	if r.TestsUnnamed {
		return "New tests: the checks name no tests."
	}
	if len(r.NewTests) == 0 {
		return ""
	}
	type fate struct{ state, direct verify.TestState }
	names := map[fate][]string{}
	for _, test := range r.NewTests {
		key := fate{state: test.State}
		if test.State == verify.TestUnrun {
			key.direct = test.Direct
		}
		names[key] = append(names[key], test.Name)
	}
	parts := []string{some(len(names[fate{state: verify.TestPassed}]), "passed")}
	for _, group := range []struct {
		fate
		words string
	}{
		{fate{verify.TestFailed, ""}, "failed"},
		{fate{verify.TestSkipped, ""}, "skipped"},
		{fate{verify.TestNotBuilt, ""}, "not built or collected here"},
		{fate{verify.TestUnrun, verify.TestFailed}, "run by no check, and failed when run directly"},
		{fate{verify.TestUnrun, verify.TestPassed}, "run by no check, and passed when run directly"},
		{fate{verify.TestUnrun, verify.TestSkipped}, "run by no check, and skipped when run directly"},
		{fate{verify.TestUnrun, ""}, "run by no check, and without a result when run directly"},
		{fate{verify.TestUnreported, ""}, "named by no check"},
	} {
		if found := names[group.fate]; len(found) > 0 {
			parts = append(parts, some(len(found), group.words)+" ("+words.Quoted(found, 3)+")")
		}
	}
	return words.Count(len(r.NewTests), "new test") + ": " + joinKnown("; ", parts...) + "."
}
