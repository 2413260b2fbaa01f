package change

// Status is what a change did to a file.
type Status string

// A renamed file may be edited too.
const (
	Added    Status = "added"
	Modified Status = "modified"
	Deleted  Status = "deleted"
	Renamed  Status = "renamed"
)

// File is one changed file.
type File struct {
	// Path is the name at the head, or at the merge base for a deleted file.
	Path string
	// OldPath is the name at the merge base; empty for an added file.
	OldPath  string
	Status   Status
	Old, New Entry
	// Binary is also true for a file too large to compare by lines.
	Binary bool
	// Added counts lines in the new file and Removed in the old one.
	Added, Removed []Line
}

// Line is a line of a file without its line end.
type Line struct {
	Number int
	Text   string
}

// Kind is the sort of thing at a path.
type Kind int

// Absent is the zero value, as for the old side of an added file.
const (
	Absent Kind = iota
	Regular
	Executable
	Link
	Submodule
	Folder
)

// Entry is a path in a tree with the id of its content.
type Entry struct {
	Path string
	Kind Kind
	ID   string
}

// IsFile says whether the entry is a regular or executable file.
func (e Entry) IsFile() bool {
	return e.Kind == Regular || e.Kind == Executable
}
