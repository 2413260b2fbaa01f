package replay

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// GoSuite runs each package's tests in a process of their own, with no option that a run of one package would lack.
const GoSuite = "go test ./..."

// buildLeavesNothing fails where "go build ./..." writes a program into the checkout.
const buildLeavesNothing = `test "$(go list -f '{{.Name}}' ./...)" != main`

// alreadyPassed returns the step that has shown all that a run of the script in a clean checkout would, but for its
// output. It is nil if there is none.
func (s *Session) alreadyPassed(script shell.Script) *Step {
	if opening := script.Opening(); opening.Alone {
		return s.passedClean[opening.Tests]
	}
	return nil
}

// suitePassed returns the suite's result if a plan's command has shown it. A guess at how Python's runner is started
// gives way to the plan's own, which is known to work here.
func (s *Session) suitePassed(suite Check) (Result, bool) {
	spellings := []string{suite.Command}
	if module, guess := strings.CutPrefix(suite.Command, "python3 -m "); guess && suite.Guessed {
		spellings = append(spellings, "python -m "+module, module)
	}
	for _, command := range spellings {
		script, err := shell.Parse(command)
		if step := s.alreadyPassed(script); err == nil && step != nil {
			suite.Command, suite.script = command, script
			return Result{Check: suite, Status: Passed, Step: step}, true
		}
	}
	return Result{}, false
}

var (
	onePackage = regexp.MustCompile(`^go test (\.|\./\S+)$`)
	moduleLine = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)
)

// packagePassed is alreadyPassed for one Go package, with that package's share of the step. A single test has no
// such share, since it may pass only after its neighbours.
func (s *Session) packagePassed(script shell.Script, head *change.Tree) *Step {
	opening, suite := script.Opening(), s.passedClean[GoSuite]
	folder := onePackage.FindStringSubmatch(opening.Tests)
	if suite == nil || folder == nil || !opening.Alone || strings.Contains(folder[1], "..") {
		return nil
	}
	manifest, err := head.Read("go.mod")
	module := moduleLine.FindSubmatch(manifest)
	if err != nil || module == nil {
		return nil
	}
	share, name := *suite, path.Join(string(module[1]), folder[1])
	share.Report.Tests = slices.DeleteFunc(slices.Clone(suite.Report.Tests), func(test testresult.Test) bool { return test.Suite != name })
	if len(share.Report.Tests) == 0 {
		return nil
	}
	return &share
}
