package verify

import (
	"context"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/replay"
)

// replayHead runs a group's set-up, checks and criteria.
func replayHead(ctx context.Context, b bench) (replay.Observed, error) {
	g := b.group
	job := replay.Job{
		Change: b.change, Head: b.change.Head.Commit, MergeBase: b.change.MergeBase.Commit, Runs: b.static.Runs, Scripts: g.Scripts,
		Setup: g.Setup, BaseSetup: g.BaseSetup, SetupGuessed: g.SetupGuessed, Suites: g.Suites, Reset: g.Reset,
	}
	if b.static.Policy.Sandbox != "host" {
		job.Setup, job.BaseSetup = slices.Concat(g.ImageSetup, job.Setup), slices.Concat(g.ImageSetup, job.BaseSetup)
	}
	return replay.Run(ctx, b.pool, job)
}

// isProofDue spares a project that only depends on the change, once the others have proven it.
func isProofDue(b bench, seen replay.Observed, soFar control.Observed) bool {
	onlyDepends := !slices.ContainsFunc(b.group.Projects, func(p project.Chosen) bool { return p.Reason == project.Changed }) &&
		len(b.group.Files.Of(policy.Test)) == 0
	return seen.SetUp && !seen.TestsCannotRun && b.static.Policy.Depth == "proof" && (!onlyDepends || !soFar.LeavesNothingOpen())
}

// prover runs the controls in the checkout that a replay set up.
type prover func(context.Context, bench, replay.Observed, control.Budget) (control.Observed, error)

func prove(ctx context.Context, b bench, seen replay.Observed, budget control.Budget) (control.Observed, error) {
	design, err := planControls(ctx, b, seen, budget)
	if err != nil {
		return control.Observed{}, err
	}
	outcomes, err := control.Run(ctx, b.pool, design.Controls, budget.Left)
	return control.Conclude(design, outcomes), err
}

func planControls(ctx context.Context, b bench, seen replay.Observed, budget control.Budget) (control.Design, error) {
	contents, err := control.Read(ctx, b.change, b.group.Files, b.pool.Languages)
	if err != nil {
		return control.Design{}, err
	}
	return control.Plan(control.Input{
		Head: b.change.Head.Commit, Base: b.change.MergeBase.Commit, Contents: contents, Elsewhere: b.group.Elsewhere,
		Runs: b.static.Runs, Plans: b.static.Diff.Scope.Plans, Replay: seen, Budget: budget.Total,
		Rebuild: control.Rebuilding(b.pool.Languages, b.pool.Setup, b.group.Rebuild), Build: b.group.Build, Folders: b.group.Folders,
		Jobs: b.static.Policy.Jobs, Shard: b.in.options.Shard,
	}), nil
}
