package run

import (
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// Kind is why a command is run.
type Kind string

// The kinds, in the order in which they run.
const (
	Setup        Kind = "setup"
	Verification Kind = "verification"
	Suite        Kind = "suite"
	Criterion    Kind = "criterion"
	Control      Kind = "control"
)

// StepID numbers the steps of a pool and its forks from 1.
type StepID int

// Step is one run of one command.
type Step struct {
	ID   StepID
	Kind Kind
	// Command is the text as it was written.
	Command string
	// Tree names the checkout in words.
	Tree string
	// Fresh says that the checkout was still as set-up had left it.
	Fresh bool
	sandbox.Outcome
	Report testresult.Report
	// Exits are the statuses of the calls inside the command.
	Exits []shell.Exit
	// Missing names a tool that the failed command needs and the sandbox lacks.
	Missing string
}

// Failed says whether the command failed, even if it hid that.
func (s *Step) Failed() bool {
	if s.ExitCode != 0 || s.TimedOut || len(s.FailedCalls()) > 0 {
		return true
	}
	// What set-up tolerates is the maintainers' choice.
	if s.Kind == Setup {
		return false
	}
	return len(s.FailedTests()) > 0 || (len(s.Report.Broken) > 0 && !s.wantsFailure())
}

// FailedCalls are the calls that failed against the script's intent.
func (s *Step) FailedCalls() []shell.Exit {
	return slices.DeleteFunc(slices.Clone(s.Exits), func(exit shell.Exit) bool { return !exit.Failed() })
}

// FailedTests are the tests that failed, except those that a passing command retried or wanted to fail.
func (s *Step) FailedTests() []testresult.Test {
	failed := s.Report.With(testresult.Failed)
	if s.ExitCode != 0 || len(s.FailedCalls()) > 0 {
		return failed
	}
	if s.wantsFailure() {
		return nil
	}
	retried := testresult.IDs(s.Report.With(testresult.Passed))
	return slices.DeleteFunc(failed, func(test testresult.Test) bool { return retried[test.ID()] })
}

// wantsFailure says whether the script ran code to see it fail, as "! go test -run TestBroken" does.
func (s *Step) wantsFailure() bool {
	return slices.ContainsFunc(s.Exits, func(exit shell.Exit) bool {
		return exit.Demanded() && (exit.Kind == shell.Test || exit.Kind == shell.Build || exit.Kind == shell.Artifact)
	})
}

// noise differs between two runs of the same failure: temporary paths, addresses and times.
var noise = regexp.MustCompile(`\B/\S+|0x[0-9a-f]+|\d+\.\d+|\d+ ?m?s\b|:\d+`)

var troubleWords = []string{"fail", "error", "panic", "not ok", "exception", "fatal", "expected", "not found", "no such", "denied", "undefined"}

// tellsOfTrouble uses no pattern, which would take seconds over the megabytes that a step can print.
func tellsOfTrouble(line string) bool {
	line = strings.ToLower(line)
	return slices.ContainsFunc(troubleWords, func(word string) bool { return strings.Contains(line, word) })
}

// Telling returns the part of the output that best explains a failure.
func (s *Step) Telling() string {
	const before, most = 2, 20
	lines := strings.Split(strings.TrimSpace(s.Output), "\n")
	if len(lines) <= most {
		return strings.Join(lines, "\n")
	}
	first := slices.IndexFunc(lines, tellsOfTrouble)
	if first < 0 || first-before >= len(lines)-most {
		return strings.Join(lines[len(lines)-most:], "\n")
	}
	first = max(0, first-before)
	return strings.Join(slices.Concat(lines[first:first+most/2], []string{"…"}, lines[len(lines)-most/2:]), "\n")
}

var noNetwork = regexp.MustCompile(`(?i)connection refused|ECONNREFUSED|\bENOTFOUND|EAI_AGAIN|(could not|couldn't|failed to|cannot) ` +
	`(connect|resolve host)|no such host|network is unreachable|name resolution|name or service not known`)

// LacksNetwork says that the step tells of a server that it could not reach.
func (s *Step) LacksNetwork() bool { return noNetwork.MatchString(s.Output) }

// Complaint is a text's first line that tells of trouble, or else its first line.
func Complaint(text string) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return lines[max(0, slices.IndexFunc(lines, tellsOfTrouble))]
}

// noneCounted is how a summary says that nothing went wrong: "0 failed" or "Errors: 0,".
var noneCounted = regexp.MustCompile(`(?i)(^|[\s(])0 (fail|error)\w*|\b(fail|error)\w*[:=]? ?0([,;)]|\s*$)`)

// complaints are the lines of a text that tell of trouble, without their noise.
func complaints(text string) map[string]bool {
	found := map[string]bool{}
	for line := range strings.Lines(text) {
		if tellsOfTrouble(line) && tellsOfTrouble(noneCounted.ReplaceAllString(line, "")) {
			found[noise.ReplaceAllString(strings.TrimSpace(line), "")] = true
		}
	}
	return found
}

// AddsComplaint says whether a text tells of trouble that an older one does not.
func AddsComplaint(text, older string) bool {
	known := complaints(older)
	for line := range complaints(text) {
		if !known[line] {
			return true
		}
	}
	return false
}

// Passed are the tests that passed.
func (s *Step) Passed() []testresult.Test {
	return s.Report.With(testresult.Passed)
}

// RanTests says whether the command reported tests by name or called a known test runner.
func (s *Step) RanTests() bool {
	return len(s.Report.Tests) > 0 || slices.ContainsFunc(s.Exits, func(exit shell.Exit) bool { return exit.Kind == shell.Test })
}
