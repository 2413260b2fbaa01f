package format

import (
	"io/fs"
	"slices"
	"time"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/pack/packform"
)

// Packing is how runs are copied out of a folder that git usually ignores.
type Packing struct {
	// Folder is where the harness writes, from the top of the work tree.
	Folder string
	// Current picks the run that the harness worked on last out of Folder, which the change's head holds. The run has no
	// plan if the folder names none.
	Current func(Input, Local) (Current, error)
	// Unpacked names a file of the work tree's run that the head has neither packed nor committed as it is, or nothing.
	Unpacked func(work fs.FS, head, mergeBase *change.Tree) string
}

// Packed has the formats whose runs are packed.
func (s Set) Packed() Set {
	return slices.DeleteFunc(slices.Clone(s), func(f Format) bool { return f.Packing == nil })
}

// ClockSlack is how far apart two dates must be to show an order, since some file systems round them.
const ClockSlack = 2 * time.Second

// Local is what only the author's machine knows.
type Local struct {
	// Packs are those of every local branch and of the change's commits.
	Packs    []packform.Stored
	Modified func(file string) time.Time
	// Authored has the dates of the change's commits, by the paths that they touch.
	Authored map[string][]time.Time
}

// Current is the run to pack.
type Current struct {
	Run claims.Run
	// Files are the run's own, and Sources the paths that they come from, both by their name in a pack.
	Files   map[string][]byte
	Sources map[string]string
	// Leftovers are the required receipts that an earlier run wrote.
	Leftovers []claims.Statement
	// Follows are the folders of the change's other packs.
	Follows []string
}
