package replay

import (
	"context"
	"regexp"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// runGroup runs checks one after another in a checkout that starts clean, and looks into those that fail.
func (r *replayer) runGroup(ctx context.Context, checks []Check) error {
	if len(checks) == 0 {
		return nil
	}
	if err := r.head.Reset(ctx, headTree); err != nil {
		return err
	}
	results, err := r.runInOrder(ctx, checks)
	if err != nil {
		return err
	}
	if err := r.retry(ctx, results, secondTree, Result.mayPassAgain); err != nil {
		return err
	}
	if err := r.weigh(ctx, results, r.observed.Results); err != nil {
		return err
	}
	for i := range results {
		r.excuse(ctx, &results[i])
		if err := r.dropOutdated(ctx, &results[i]); err != nil {
			return err
		}
	}
	r.observed.Results = append(r.observed.Results, results...)
	return nil
}

// runInOrder gives each check its first run. A plan's copy of the suite may use what earlier commands built, but is
// no longer the suite once they have edited it.
func (r *replayer) runInOrder(ctx context.Context, checks []Check) ([]Result, error) {
	var setUp leftovers
	if slices.ContainsFunc(checks[1:], func(check Check) bool { return check.IsSuite || check.repeats }) {
		setUp = leftoversIn(ctx, r.Languages, r.head)
	}
	results := make([]Result, len(checks))
	for i, check := range checks {
		if (check.IsSuite || check.repeats) && i > 0 && leftoversIn(ctx, r.Languages, r.head).since(setUp).editTheSuite(r.Languages) {
			check.IsSuite, check.repeats = false, false
		}
		step, err := r.head.Run(ctx, check.Kind, check.Script)
		if err != nil {
			return nil, err
		}
		results[i] = Result{Check: check, Status: Passed, Step: step, Tries: []*run.Step{step}}
		if step.Failed() {
			results[i].Status = Failed
		}
	}
	return results, nil
}

// dropOutdated drops a task's command that only looks at files, and that held until later tasks changed them. One that
// runs the work has found a regression.
func (r *replayer) dropOutdated(ctx context.Context, result *Result) error {
	if result.Status != Failed || result.Step.TimedOut || result.Script.Has(shell.Test, shell.Build, shell.Lint, shell.Artifact) {
		return nil
	}
	command := r.commandAt(result.Place)
	if command.HeldAt == "" {
		return nil
	}
	tree, _, err := r.Open(ctx, "commit of task "+command.Task, command.HeldAt)
	if err != nil || tree == nil {
		return err
	}
	step, err := tree.Run(ctx, result.Kind, result.Script)
	if err != nil {
		return err
	}
	if !step.Failed() {
		result.Status = Dropped
		r.notice("task %s's command %s held at its commit %.7s, and later tasks outdated it", command.Task, run.Brief(result.Command), command.HeldAt)
	}
	return tree.Close()
}

func (r *replayer) commandAt(place claims.Place) claims.Command {
	for _, run := range r.job.Runs {
		if i := slices.IndexFunc(run.Plan.Commands, func(command claims.Command) bool { return command.Place == place }); i >= 0 {
			return run.Plan.Commands[i]
		}
	}
	return claims.Command{}
}

// excuse takes a failure off the author when the sandbox may be at fault.
func (r *replayer) excuse(ctx context.Context, result *Result) {
	switch {
	case result.Status != Failed:
	case result.Step.Missing != "":
		result.Status = Unavailable
		r.lacks(result.Step)
	case r.setupDropped && len(result.New()) == 0:
		result.Status = Unavailable
		r.notSetUp(result.Command)
	case result.partial && len(result.New()) == 0:
		result.Status = Unavailable
		r.cause("%s fails, perhaps for want of what an earlier part of that command makes in another project's sandbox; "+
			"give the plan one command for each project", run.Brief(result.Command))
	case r.baseCannotTell(ctx, *result):
		result.Status = Unavailable
		r.cause("%s fails in %s, which the base has too but cannot run, so the failure may be an old one; "+
			"make the suite pass here, or make it run on the base first", run.Brief(result.Command), run.Brief(result.New()[0].Name))
	case r.lacksTags(ctx, result.Step):
		result.Status = Unavailable
		r.cause("%s fails where it calls `git describe`, and the checkout has no tag; make one with `setup` in the policy, "+
			"such as `git tag v0.0.0`", run.Brief(result.Command))
	}
}

// describeFailed is how git says that it finds no tag, and how a program says which call of git failed.
var describeFailed = regexp.MustCompile(`fatal: No (names found|(annotated )?tags can describe)|\bgit\W{1,4}describe\b`)

// lacksTags says whether a step failed on the tags that a shallow fetch leaves out.
func (r *replayer) lacksTags(ctx context.Context, step *run.Step) bool {
	return describeFailed.MatchString(step.Output) && !r.head.Succeeds(ctx, "git describe --tags")
}
