package verify

import "github.com/proofmark/proofmark/verify/internal/control"

// NewTest is a test that the change adds, with what became of it.
type NewTest struct {
	Name  string    `json:"name"`
	Path  string    `json:"path" redact:"-"`
	Line  int       `json:"line"`
	State TestState `json:"state"`
	// Direct is how it ended when Proofmark ran it directly. It is empty if that was not done, or gave no result.
	Direct TestState `json:"direct,omitempty"`
}

// TestState is what became of a new test.
type TestState string

// The runner leaves out a test that is TestNotBuilt, as for another platform, and no check runs one that is TestUnrun.
// No check named one that is TestUnreported, and Proofmark could not find out why.
const (
	TestPassed     TestState = "passed"
	TestFailed     TestState = "failed"
	TestSkipped    TestState = "skipped"
	TestNotBuilt   TestState = "not-built"
	TestUnrun      TestState = "unrun"
	TestUnreported TestState = "unreported"
)

func publicNewTests(tests []control.NewTest) (public []NewTest) {
	for _, test := range tests {
		public = append(public, NewTest{test.Name, test.Path, test.Line, TestState(test.State), TestState(test.Direct)})
	}
	return public
}
