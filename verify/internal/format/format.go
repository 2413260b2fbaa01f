// Package format is the contract between Proofmark and the reader of one harness, and what all readers share.
package format

import (
	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
)

// Reader finds one harness's runs in a change. It states what the harness requires and what the files say, and judges
// nothing. An error is the repository's fault, unless it is an *Excess, which comes with IsEvidence.
type Reader func(*change.Change) (Found, error)

// PlanReader reads one file as a plan, if it recognises the file as its harness's.
type PlanReader func(path string, data []byte) (read claims.Plan, recognised bool, err error)

// Found is what a reader recognised.
type Found struct {
	// Runs belong to the pull request, oldest first.
	Runs []claims.Run
	// IsEvidence says whether a path is the harness's own. Such a file needs no plan, so it must never be a program.
	IsEvidence func(path string) bool
}
