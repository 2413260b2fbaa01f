// Package all turns what a pull request's harnesses left behind into claims.
package all

import (
	"errors"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/format/anneal"
	"github.com/proofmark/proofmark/verify/internal/format/glmhammer"
	"github.com/proofmark/proofmark/verify/internal/format/gm"
	"github.com/proofmark/proofmark/verify/internal/format/pantheon"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

var readers = []format.Reader{
	glmhammer.Read,
	anneal.Read,
	pantheon.Read,
	gm.Read,
}

// planReaders are tried in order, so those that know a plan by its content come before one that goes by its folder.
var planReaders = []format.PlanReader{gm.Plan, pantheon.Plan, anneal.Plan, glmhammer.Plan}

// Read asks every reader for its runs, then adds the plans that come without a harness. An error is Proofmark's own
// failure: evidence that cannot be read is a claim of its run.
func Read(c *change.Change, p policy.Policy) (format.Found, error) {
	all := format.Found{IsEvidence: func(string) bool { return false }}
	for _, read := range readers {
		found, err := orRefusal(read(c))
		if err != nil {
			return format.Found{}, err
		}
		all = join(all, found)
	}
	alone, err := orRefusal(readLonePlans(c, p.Plans, all.IsEvidence))
	all = join(all, alone)
	for i := range all.Runs {
		all.Runs[i].ID = claims.RunID(i + 1)
	}
	return all, err
}

// orRefusal makes one unreadable run of evidence that is past a limit as a whole.
func orRefusal(found format.Found, err error) (format.Found, error) {
	var excess *format.Excess
	if !errors.As(err, &excess) {
		return found, err
	}
	found.Runs = []claims.Run{{Harness: excess.Harness, Unreadable: []claims.Statement{excess.Statement}}}
	return found, nil
}

func join(a, b format.Found) format.Found {
	return format.Found{
		Runs:       slices.Concat(a.Runs, b.Runs),
		IsEvidence: func(path string) bool { return a.IsEvidence(path) || b.IsEvidence(path) },
	}
}
