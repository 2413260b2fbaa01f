package format

import (
	"fmt"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
)

const (
	// maxRuns is the most runs of one harness in a pull request.
	maxRuns = 100
	// MaxParsed is the most bytes of one harness's plans and receipts, over all their versions.
	MaxParsed = 32 << 20
	// maxWeight is the most that one version counts as: a larger file is refused by itself, or is never parsed.
	maxWeight = 2 << 20
)

// Excess is evidence that is past a limit as a whole, so that none of it is judged. It is the pull request's fault.
type Excess struct{ claims.Statement }

func (e *Excess) Error() string { return e.Text }

// CheckRuns returns an *Excess if there are too many runs. paths has one for each.
func CheckRuns(paths []string) error {
	if len(paths) <= maxRuns {
		return nil
	}
	return &Excess{Say(claims.Place{Path: paths[maxRuns]}, "with it the pull request has more than the limit of %d runs; split the pull request", maxRuns)}
}

// CheckVolume returns an *Excess if the files that a reader would parse come to more than limit bytes, counted in
// every commit that writes them. It reads none of them.
func CheckVolume(c *change.Change, limit int64, parsed func(path string) bool) error {
	var total int64
	for _, commit := range c.Commits {
		for i, file := range commit.Paths {
			if !parsed(file) {
				continue
			}
			if total += min(commit.SizeOf(i), maxWeight); total > limit {
				return &Excess{Say(claims.Place{Path: file},
					"with it the evidence comes to more than the limit of %d MiB over all commits; squash them, or split the pull request", limit>>20)}
			}
		}
	}
	return nil
}

// Allowance is what is left to read of files that nobody asked for, so that too many of them are no fault.
type Allowance struct {
	bytes, runs int
}

// Spend counts a file's bytes, and says whether they may be parsed.
func (a *Allowance) Spend(data []byte) bool {
	a.bytes += len(data)
	return a.bytes <= MaxParsed
}

// Admit counts a run, and says whether it may be judged.
func (a *Allowance) Admit() bool {
	a.runs++
	return a.runs <= maxRuns
}

// Excess says what was left out. It is empty while nothing was.
func (a *Allowance) Excess() string {
	switch {
	case a.bytes > MaxParsed:
		return fmt.Sprintf("with it the task lists come to more than the limit of %d MiB, so it and those after it are left out", MaxParsed>>20)
	case a.runs > maxRuns:
		return fmt.Sprintf("with it the pull request has more than the limit of %d task lists, so it and those after it are left out", maxRuns)
	}
	return ""
}
