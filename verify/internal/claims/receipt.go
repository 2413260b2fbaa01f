package claims

// Duty is what a receipt is about.
type Duty string

// The duties that a harness can give its judges.
const (
	JudgesPlan Duty = "plan"
	JudgesTask Duty = "task"
	JudgesRun  Duty = "run"
	// RecordsRun is the agent's own record of running the work. It has no verdict.
	RecordsRun Duty = "record"
)

// Receipt is one piece of evidence that a harness requires.
type Receipt struct {
	// Role is the harness's word for the judge, as the report shows it.
	Role string
	Duty Duty
	// Task is the id of the task judged, for JudgesTask.
	Task    string
	Path    string
	Missing bool
	Text    string
	Body    Body
}
