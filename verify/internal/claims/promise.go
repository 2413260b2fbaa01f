package claims

// Promise is something that the head must have once a task is done.
type Promise struct {
	Kind PromiseKind
	// Text is the path, name, number or pattern. For Tests it is the path of the file that is to hold them, if any.
	Text string
	// In is the file in which a Pattern is to be found, or that is to have a Length.
	In string
	// Beside are the other members of the list that a name stands in. Such a name is promised only if some of them were made.
	Beside []string
	// Line is set where the promise is a criterion of its own.
	Line int
	// Measured says that a Value is a time or a size, which code may have in another unit.
	Measured bool
	// Mild says that it is a planner's guess at how the code will read.
	Mild bool
}

// PromiseKind is the sort of thing that is promised.
type PromiseKind string

// A Name is an identifier or an option, and a Length is a least number of lines. Work is all of a task that promises
// nothing by name.
const (
	File      PromiseKind = "file"
	Tests     PromiseKind = "tests"
	NamedTest PromiseKind = "test"
	Name      PromiseKind = "name"
	Value     PromiseKind = "value"
	Pattern   PromiseKind = "pattern"
	Length    PromiseKind = "length"
	Work      PromiseKind = "work"
)
