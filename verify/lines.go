package verify

// Line is a changed line of logic, with what the tests make of it.
type Line struct {
	Path  string    `json:"path" redact:"-"`
	Line  int       `json:"line"`
	State LineState `json:"state"`
	// Task is the id of the task that the line belongs to, and Run counts that task's run from 1. Both are unset for none.
	Task string `json:"task"`
	Run  int    `json:"run,omitempty"`
	// Test names what noticed the edit of a proven line. For a line that is only run, it names one that runs it.
	Test string `json:"test"`
	// Edit is the line as it reads with the small wrong edit, or "(removed)". It is empty where none was tried.
	Edit string `json:"edit"`
	// Code is the line as it is, without its indent.
	Code     string `json:"code"`
	Function string `json:"function,omitempty"`
	// Program says that the real program was seen to run it, in a plan's command or in a test that starts the program.
	Program bool `json:"program,omitempty"`
	// Why says what kept an unmeasured line from being measured.
	Why string `json:"why,omitempty"`
}

// LineRule is the rule whose findings point at the lines that are not proven.
const LineRule = "line-unproven"

// OutOfBudget is the Why of a line that there was no time left for.
const OutOfBudget = "the budget ran out"

// LineState is how far the tests hold a line.
type LineState string

// A small wrong edit to a proven line makes a named test fail. Checks run a line that is LineRun, and none notices the edit.
const (
	LineProven     LineState = "proven"
	LineRun        LineState = "run"
	LineUnrun      LineState = "unrun"
	LineUnmeasured LineState = "unmeasured"
)

// Reach says what was seen to run a task's lines. It is empty where it has none, or none was measured.
type Reach string

// ReachedByProgram is the real program, and ReachedByTests only tests that call the code themselves.
const (
	ReachedByProgram Reach = "program"
	ReachedByTests   Reach = "tests"
	ReachedByNothing Reach = "none"
)
