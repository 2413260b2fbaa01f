// Package verify holds a pull request's evidence against its diff and runs its work again.
package verify

import (
	"context"
	"fmt"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// Verify judges one pull request. It has no error: whatever keeps it from judging is a cause of an Unverified result.
// A stage that fails still returns what it saw until then, since what was seen to be wrong stays wrong.
func Verify(ctx context.Context, options Options) Result {
	var static inspection
	var ran execution
	in, err := read(ctx, options)
	defer in.close()
	kept := in.keptResult()
	if result, found := kept.load(); found && err == nil {
		return result
	}
	review := reviewers(ctx, in)
	if err == nil {
		static, err = inspect(ctx, in)
	}
	if err == nil {
		ran.skipped, err = reasonNotToExecute(in, review(static.findings))
	}
	if err == nil && ran.skipped == "" {
		ran, err = execute(ctx, in, static.facts, prove)
	}
	result := conclude(ctx, in, static, ran, review, err)
	if options.MindWorkTree {
		result.Notices = append(result.Notices, in.workTreeNotices(ctx, result)...)
	}
	kept.store(result)
	return result
}

// reasonNotToExecute is empty if the change's code is to run. A static block is no reason, so that the author learns
// everything in one run.
func reasonNotToExecute(in input, static ruling) (reason string, err error) {
	defer catchPanic(&err)
	facts := in.facts
	switch {
	case facts.Policy.Depth == "static":
		return "the depth is static", nil
	case facts.Exempt && !in.authorExempt && len(claims.Strict(facts.Runs)) == 0 && len(facts.Files.Of(policy.Source))+len(facts.Files.Of(policy.Test)) == 0:
		return "neither source nor tests changed", nil
	case in.onlyGate && len(claims.Strict(facts.Runs)) == 0:
		// Under the old policy the tests may be unable to run, and this is the change that mends it.
		return "only Proofmark's own set-up changed", nil
	case in.options.MayExecute != nil:
		switch err := in.options.MayExecute(facts.Policy.Sandbox); {
		case err != nil && len(static.blocking) > 0:
			return "its code may not run here, and the evidence or the diff already blocks", nil
		case err != nil:
			return "its code may not run here", err
		}
	}
	return "", nil
}

// catchPanic is deferred by each stage. It turns a fault of Proofmark's own into an error that says so.
func catchPanic(err *error) {
	if fault := recover(); fault != nil {
		*err = fmt.Errorf("internal error in Proofmark: %v", fault)
	}
}
