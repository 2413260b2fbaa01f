// Package claims is what a pull request says about itself, in terms that no harness owns.
package claims

import "slices"

// Place is where something is written. Line counts from 1; 0 means the whole file.
type Place struct {
	Path string
	Line int
}

// Plan is what was promised.
type Plan struct {
	Path  string
	Title string
	// Loose says that it is a task list: its tasks are small, and the files that they name are hints and no scope.
	Loose bool
	// Goal is the plan's own statement of purpose and scope: its prose before the first task.
	Goal  string
	Tasks []Task
	// Files are listed for the plan as a whole, as in a file table.
	Files []PlannedFile
	// Commands verify the whole plan. A fenced script is one command.
	Commands []Command
	// Amendments are the real entries of the amendment log, without placeholders.
	Amendments []Statement
	// Deviations are the paths that the run admits to changing beyond the plan.
	Deviations []string
	// Reread reads another version of the plan as this one was read. It is nil where the common reading does that.
	Reread func(data []byte) Plan `json:"-"`
}

// AllFiles are the entries of the plan's own file list, then those of each task.
func (p Plan) AllFiles() []PlannedFile {
	files := slices.Clone(p.Files)
	for _, task := range p.Tasks {
		files = append(files, task.Files...)
	}
	return files
}

// IsStaged says that some task is left for later, so that what verifies the whole plan is not due yet.
func (p Plan) IsStaged() bool {
	return slices.ContainsFunc(p.Tasks, func(task Task) bool { return task.Deferred != nil })
}

// Task is one unit of a plan.
type Task struct {
	ID    string
	Title string
	Line  int
	Files []PlannedFile
	// Mentions are paths that the task's prose names outside its file list.
	Mentions []string
	Criteria []Criterion
	// Prose is the task's text without its code blocks.
	Prose string
	// Code is the text of its code blocks.
	Code string
	// Snippets is Code without the blocks that are commands or their output.
	Snippets string
	// Stage is the number of the phase or stage whose heading the task stands under, if any.
	Stage string
	// Group is the heading that a task of a list stands under.
	Group string
	// Ticked says that the task has check boxes, and that all are ticked.
	Ticked bool
	// Promises are those that the format states in fields. Those in the task's words are not among them.
	Promises []Promise
	// Commits are the ids, often shortened, of those that the evidence gives for the task.
	Commits []string
	// Deferred is where the pull request says that the task is left for later. Such a task claims nothing.
	Deferred *Statement
}

// FileAction is what a plan says will happen to a file.
type FileAction string

// A move is a Delete and a Create. Listed is a file with no verb, and Read grants nothing.
const (
	Create FileAction = "create"
	Modify FileAction = "modify"
	Delete FileAction = "delete"
	Test   FileAction = "test"
	Read   FileAction = "read"
	Listed FileAction = "listed"
)

// PlannedFile is an entry of a file list. Path has forward slashes and may be a folder, glob or brace pattern, or
// relative to a folder that the plan does not state.
type PlannedFile struct {
	Path   string
	Action FileAction
	Line   int
}

// Criterion is one acceptance criterion. Text is on one line, without emphasis, and keeps its code spans.
type Criterion struct {
	Text string
	Line int
}

// Command is shell text that may be executed.
type Command struct {
	Script string
	Place  Place
	// Task is the id of the one task that the command verifies, if any. Such a command stands alone.
	Task string
	// HeldAt is that task's commit, if only later tasks have changed the work since.
	HeldAt string
}

// Statement is a sentence with the place that it is about.
type Statement struct {
	Text  string
	Place Place
}
