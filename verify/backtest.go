package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
)

// Backtest is what Proofmark would have said of a branch's latest changes.
type Backtest struct {
	Schema int    `json:"schema"`
	Branch string `json:"branch"`
	// Changes are oldest first.
	Changes []PastChange `json:"changes"`
	// Rules are those that blocked or warned, the most often blocking first.
	Rules []RuleTotal `json:"rules"`
}

// PastChange is a merge, a squash or a plain commit, held against its first parent.
type PastChange struct {
	Commit  string `json:"commit"`
	Subject string `json:"subject"`
	Result  Result `json:"result"`
}

// RuleTotal counts the changes that a rule blocked, and those that it only warned of.
type RuleTotal struct {
	Rule    string `json:"rule"`
	Blocked int    `json:"blocked"`
	Warned  int    `json:"warned"`
}

// BacktestOptions are those of each verification, whose Base is the branch.
type BacktestOptions struct {
	Options
	Last int
	// Starting is told of each change with its number from 1, and Ended of its result. Either may be nil.
	Starting func(number, count int)
	Ended    func(PastChange)
}

// RunBacktest verifies the changes oldest first, so that each can use the set-up of the one before. Once the context
// ends, it returns those that were finished.
func RunBacktest(ctx context.Context, o BacktestOptions) (Backtest, error) {
	test := Backtest{Schema: Schema, Changes: []PastChange{}, Rules: []RuleTotal{}}
	repo, err := change.Open(ctx, cmp.Or(o.Repo, "."))
	if err != nil {
		return test, err
	}
	defer repo.Close()
	if test.Branch = o.Base; o.Base == "" {
		// A branch of another name is still worth a look.
		usual, _ := repo.DefaultBranch(ctx)
		test.Branch = cmp.Or(usual, "HEAD")
	}
	steps, err := repo.Merged(ctx, test.Branch, o.Last)
	if err == nil && len(steps) == 0 {
		err = fmt.Errorf("%q has no commit after its first; in a shallow clone, run `git fetch --deepen=%d`", test.Branch, o.Last)
	}
	for i, step := range slices.Backward(steps) {
		if o.Starting != nil {
			o.Starting(len(steps)-i, len(steps))
		}
		options := o.Options
		options.Base, options.Head, options.TrialPolicy = step.Parent, step.Commit, cmp.Or(o.TrialPolicy, "evidence: optional")
		past := PastChange{step.Commit, step.Subject, Verify(ctx, options)}
		past.Result.Mode = "" // A trial says what enforcing would do.
		if ctx.Err() != nil {
			return test, context.Cause(ctx)
		}
		if test.add(past); o.Ended != nil {
			o.Ended(past)
		}
	}
	return test, err
}

func (b *Backtest) add(past PastChange) {
	b.Changes = append(b.Changes, past)
	counted := map[string]bool{}
	for _, f := range past.Result.Findings {
		if f.Level == Note || counted[f.Rule] {
			continue
		}
		i := slices.IndexFunc(b.Rules, func(total RuleTotal) bool { return total.Rule == f.Rule })
		if counted[f.Rule] = true; i < 0 {
			i, b.Rules = len(b.Rules), append(b.Rules, RuleTotal{Rule: f.Rule})
		}
		if f.Level == Block {
			b.Rules[i].Blocked++
		} else {
			b.Rules[i].Warned++
		}
	}
	slices.SortFunc(b.Rules, func(x, y RuleTotal) int {
		return cmp.Or(y.Blocked-x.Blocked, y.Warned-x.Warned, cmp.Compare(x.Rule, y.Rule))
	})
}
