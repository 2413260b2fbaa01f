package replay

import (
	"context"
	"path"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/testresult"
)

// Locate finds where the head declares the first new failing test of each failed result.
func Locate(ctx context.Context, head *change.Tree, results []Result) error {
	for i := range results {
		failed := results[i].New()
		if results[i].Status != Failed || len(failed) == 0 || declaredName(failed[0]) == "" {
			continue
		}
		matches, err := head.Grep(ctx, []string{declaredName(failed[0])})
		if err != nil {
			return err
		}
		best := 0
		for _, match := range matches {
			if !holdsTests(match.Path) {
				continue
			}
			if score := likelihood(match, failed[0]); score > best {
				best, results[i].TestPlace = score, claims.Place{Path: match.Path, Line: match.Number}
			}
		}
	}
	return nil
}

// likelihood ranks the lines that hold a test's name: the whole name before a longer one, in the test's own suite.
func likelihood(match change.Match, test testresult.Test) int {
	score := 1
	if _, after, _ := strings.Cut(match.Text, declaredName(test)); strings.IndexAny(after, "('\"`") == 0 {
		score += 2
	}
	module := strings.ReplaceAll(strings.TrimSuffix(match.Path, ".py"), "/", ".")
	if test.Suite == match.Path || test.Suite == module || strings.HasSuffix(test.Suite, "/"+path.Dir(match.Path)) {
		score++
	}
	return score
}
