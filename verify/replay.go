package verify

import (
	"context"
	"errors"

	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/rules"
)

// replayed is what the checks did at the head, and what the rules make of it.
type replayed struct {
	facts    rules.ReplayFacts
	findings []rules.Finding
	// complete says that the sandbox lasted, so that controls can follow in it.
	complete bool
	err      error
}

// replayHead runs the set-up, the checks and the criteria. Set-up and suite are the policy's, and where it is silent
// the toolchain's.
func replayHead(ctx context.Context, in input, b bench, static rules.DiffFacts) replayed {
	job := replay.Job{
		Change: b.change, Head: b.change.Head.Commit, MergeBase: b.change.MergeBase.Commit, Runs: static.Runs,
		Setup: static.Policy.Setup, Suite: static.Policy.Test, Reset: static.Policy.Reset,
	}
	if job.Setup == nil {
		job.Setup, job.SetupGuessed = b.tools.Setup, true
	}
	if job.Suite == "" {
		job.Suite, job.SuiteGuessed = b.tools.Suite, b.tools.Guessed
	}
	seen, replayErr := replay.Run(ctx, b.pool, job)
	if replayErr != nil {
		// What failed before the sandbox did still counts, and a cause keeps the rest from counting as absent.
		seen.Causes = append(seen.Causes, replayErr.Error())
	}
	var recordErr error
	seen.Records, recordErr = replay.ReadRecords(b.pool.Languages, in.change, static.Runs, seen.Steps)
	locateErr := replay.Locate(ctx, b.pool.Languages, b.change.Head, seen.Results)
	facts := rules.ReplayFacts{DiffFacts: static, Replay: seen}
	findings := rules.Replay.Judge(facts)
	facts.Replay.Causes = append(facts.Replay.Causes, rules.NothingRan(findings, static.Policy)...)
	return replayed{facts, findings, replayErr == nil, errors.Join(recordErr, locateErr)}
}

// proved is what the controls showed, and what the rules make of it. It is zero where none was due.
type proved struct {
	seen     control.Observed
	findings []rules.Finding
	err      error
}

// prove runs the controls in the checkout that the replay set up.
func prove(ctx context.Context, in input, b bench, head replayed) (proof proved) {
	defer catchPanic(&proof.err)
	facts := head.facts
	if !head.complete || !facts.Replay.SetUp || facts.Replay.TestsCannotRun || facts.Policy.Depth != "proof" {
		return proved{}
	}
	design, err := planControls(ctx, in, b, facts)
	if err != nil {
		return proved{err: err}
	}
	outcomes, err := control.Run(ctx, b.pool, design.Controls, facts.Policy.Budget)
	seen := control.Conclude(design, outcomes)
	return proved{seen, rules.Proof.Judge(rules.ProofFacts{ReplayFacts: facts, Proof: seen}), err}
}

func planControls(ctx context.Context, in input, b bench, facts rules.ReplayFacts) (design control.Design, err error) {
	files := facts.Files
	if b.change != in.change {
		// In a merge queue the same edits stand on other files.
		if files, err = project.Classify(b.pool.Languages, b.change, facts.Policy, in.isEvidence); err != nil {
			return design, err
		}
	}
	contents, err := control.Read(ctx, b.change, files, b.pool.Languages)
	if err != nil {
		return design, err
	}
	return control.Plan(control.Input{
		Head: b.change.Head.Commit, Base: b.change.MergeBase.Commit, Contents: contents,
		Runs: facts.Runs, Plans: facts.Diff.Scope.Plans, Replay: facts.Replay, Setup: b.pool.Setup, Budget: facts.Policy.Budget,
	}), nil
}
