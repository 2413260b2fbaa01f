// Package harness turns what a pull request's harnesses left behind into claims.
package harness

import (
	"errors"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/harness/anneal"
	"github.com/proofmark/proofmark/verify/internal/harness/glmhammer"
	"github.com/proofmark/proofmark/verify/internal/harness/gm"
	"github.com/proofmark/proofmark/verify/internal/harness/pantheon"
	"github.com/proofmark/proofmark/verify/internal/harness/reader"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// Found is the runs of a pull request, and which paths are their evidence.
type Found = reader.Found

var readers = []reader.Reader{
	glmhammer.Read,
	anneal.Read,
	pantheon.Read,
	gm.Read,
}

// Read asks every reader for its runs, then adds the plans that come without a harness. An error is Proofmark's own
// failure: evidence that cannot be read is a claim of its run.
func Read(c *change.Change, p policy.Policy) (Found, error) {
	all := Found{IsEvidence: func(string) bool { return false }}
	for _, read := range readers {
		found, err := orRefusal(read(c))
		if err != nil {
			return Found{}, err
		}
		all = join(all, found)
	}
	alone, err := orRefusal(readLonePlans(c, p.Plans, all.IsEvidence))
	return join(all, alone), err
}

// orRefusal makes one unreadable run of evidence that is past a limit as a whole.
func orRefusal(found Found, err error) (Found, error) {
	var excess *reader.Excess
	if !errors.As(err, &excess) {
		return found, err
	}
	found.Runs = []claims.Run{{Harness: excess.Harness, Unreadable: []claims.Statement{excess.Statement}}}
	return found, nil
}

func join(a, b Found) Found {
	return Found{
		Runs:       slices.Concat(a.Runs, b.Runs),
		IsEvidence: func(path string) bool { return a.IsEvidence(path) || b.IsEvidence(path) },
	}
}
