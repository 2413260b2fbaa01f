// Package testresult holds what test runners report, and the parts of reading it that belong to no one runner.
package testresult

// Status is how one test ended.
type Status string

// A test that started and never reported has Failed.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// Cause is why a test or a suite failed. It is empty where the runner does not tell.
type Cause string

// Load is code that does not compile, or that uses a module, name or parameter which is not there.
const (
	Assertion Cause = "assertion"
	Crash     Cause = "crash"
	Load      Cause = "load"
)

// Runner names a test runner.
type Runner string

// JUnit stands for any runner that is known only by the XML file that it wrote.
const JUnit Runner = "junit"

// Test is one test's result.
type Test struct {
	Runner Runner
	// Suite is the package, module or file (from the checkout's root), where the runner tells.
	Suite string
	// Folder holds its file, where the Suite is a package of one folder and a hook told which.
	Folder string `json:",omitempty"`
	// Name is the name within the suite, with its parents: "TestParse/empty", "SlugTests.test_empty".
	Name   string
	Status Status
	Cause  Cause
	// Detail is what the runner said of a failure.
	Detail string
}

// ID is the same for a test in every run and every checkout.
func (t Test) ID() string {
	if t.Suite == "" {
		return t.Name
	}
	return t.Suite + "::" + t.Name
}

// Broken is a suite that did not compile or load, so that its tests have no result.
type Broken struct {
	Runner Runner
	Suite  string
	Folder string `json:",omitempty"`
	Cause  Cause
	Detail string
}

// Report is what one command's runners said.
type Report struct {
	// Runners were seen to run, even if they ran no test.
	Runners []Runner
	Tests   []Test
	Broken  []Broken
	// Counted says that a runner's summary tells of tests that ran, which it need not have named.
	Counted bool
	// Unloaded says that a program which the command or a test started ended for the cause Load.
	Unloaded bool
	// Rounds holds, by its index, each round that a hook played to its end. Their tests are not among the others.
	Rounds map[int]Report `json:"-"`
}

// Unfinished opens the Detail of a test that started and never reported.
const Unfinished = "started and never ended"
