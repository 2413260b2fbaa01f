package claims

// Binding is the change as it stood when a run was packed. It names content and no commit, so it outlives history.
type Binding struct {
	// Folder holds the pack, and Follows are the folders of the packs that the change already had.
	Folder  string
	Follows []string
	// Edits are by path.
	Edits map[string]BoundEdit
}

// BoundEdit is one file of a packed change.
type BoundEdit struct {
	Edit
	Renamed bool
	// Stray says that neither git nor the plan knew the file, so it need not be committed. Packing no longer records
	// such a file, but stored packs have them.
	Stray bool
}

// Edit is a fingerprint of what a change does to one file. It holds digests of content and no commit id, and is blind
// to line ends, trailing space and blank lines.
type Edit struct {
	// Before and After stand for the whole file, and are empty where there is none.
	Before, After string
	// Lines has every line that the edit makes more or less frequent, by its digest.
	Lines map[string]LineCount
}

// LineCount is how often a line occurs before and after an edit.
type LineCount struct{ Before, After int }

// Growth is how many more times the line occurs after the edit.
func (c LineCount) Growth() int { return c.After - c.Before }
