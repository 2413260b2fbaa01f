package format

import (
	"time"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/pack"
)

// ClockSlack is how far apart two dates must be to show an order, since some file systems round them.
const ClockSlack = 2 * time.Second

// Local is what only the author's machine knows.
type Local struct {
	// Packs are those of every local branch and of the change's commits.
	Packs    []pack.Stored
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
