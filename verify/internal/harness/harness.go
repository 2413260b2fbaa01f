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

var readers = []reader.Reader{
	glmhammer.Read,
	anneal.Read,
	pantheon.Read,
	gm.Read,
}

// planReaders are tried in order, so those that know a plan by its content come before one that goes by its folder.
var planReaders = []reader.PlanReader{gm.Plan, pantheon.Plan, anneal.Plan, glmhammer.Plan}

// Read asks every reader for its runs, then adds the plans that come without a harness. An error is Proofmark's own
// failure: evidence that cannot be read is a claim of its run.
func Read(c *change.Change, p policy.Policy) (reader.Found, error) {
	all := reader.Found{IsEvidence: func(string) bool { return false }}
	for _, read := range readers {
		found, err := orRefusal(read(c))
		if err != nil {
			return reader.Found{}, err
		}
		all = join(all, found)
	}
	alone, err := orRefusal(readLonePlans(c, p.Plans, all.IsEvidence))
	return join(all, alone), err
}

// orRefusal makes one unreadable run of evidence that is past a limit as a whole.
func orRefusal(found reader.Found, err error) (reader.Found, error) {
	var excess *reader.Excess
	if !errors.As(err, &excess) {
		return found, err
	}
	found.Runs = []claims.Run{{Harness: excess.Harness, Unreadable: []claims.Statement{excess.Statement}}}
	return found, nil
}

func join(a, b reader.Found) reader.Found {
	return reader.Found{
		Runs:       slices.Concat(a.Runs, b.Runs),
		IsEvidence: func(path string) bool { return a.IsEvidence(path) || b.IsEvidence(path) },
	}
}
