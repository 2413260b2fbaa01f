package replay

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// rerun runs the wanted checks of a group in a clean tree, after the earlier ones that may prepare them. It returns
// their steps by position, and nil for the others.
func rerun(ctx context.Context, tree *run.Tree, name string, group []Result, wanted func(Result) bool, forgiven [][]shell.Exit) ([]*run.Step, error) {
	steps := make([]*run.Step, len(group))
	for len(group) > 0 && !wanted(group[len(group)-1]) {
		group = group[:len(group)-1]
	}
	if len(group) == 0 {
		return steps, nil
	}
	if err := tree.Reset(ctx, name); err != nil {
		return nil, err
	}
	for i, result := range group {
		prepares := result.Script.Has(shell.Trivial, shell.Build, shell.Artifact) && !result.Step.TimedOut
		if !wanted(result) && !prepares {
			continue
		}
		var pardons []shell.Exit
		if forgiven != nil {
			pardons = forgiven[i]
		}
		step, err := tree.Run(ctx, result.Kind, result.Script, pardons...)
		if err != nil {
			return nil, err
		}
		if wanted(result) {
			steps[i] = step
		}
	}
	return steps, nil
}

// mayBeOld says whether the base can explain a failure. A plan's own command is expected to fail there, so only
// tests that it reports by name can be old.
func mayBeOld(result Result) bool {
	step := result.Step
	switch {
	case result.Status != Failed || result.onBase != nil || result.onlyFlakes():
		return false
	case step.TimedOut || step.Missing != "":
		return result.Guessed
	}
	return result.IsSuite || result.tooling || len(step.FailedTests())+len(step.Report.Broken) > 0
}

// compare runs the failures on the merge base, to tell old from new.
func (r *replayer) compare(ctx context.Context, group []Result) error {
	if !slices.ContainsFunc(group, mayBeOld) {
		return nil
	}
	tree, _, err := r.base(ctx)
	if tree == nil {
		return err
	}
	onBase, err := rerun(ctx, tree, baseTree, group, mayBeOld, nil)
	if err != nil {
		return err
	}
	for i, base := range onBase {
		result := &group[i]
		switch {
		case base == nil:
		case result.Guessed && cannotRun(base) && len(result.Step.FailedTests()) == 0:
			result.Status = Dropped
			r.notice("the guessed suite %s was dropped: on the base it %s; name the suite with `test` in the policy",
				run.Brief(result.Command), whyNot(base))
		default:
			result.holdAgainst(base)
		}
	}
	return nil
}

func cannotRun(step *run.Step) bool {
	return step.TimedOut || (step.Failed() && len(step.Report.Tests) == 0)
}

// baseCannotTell says whether a suite fails only in tests that the base declares, while the base runs no test at all.
func (r *replayer) baseCannotTell(ctx context.Context, result Result) bool {
	step, failed := result.Step, result.New()
	if !result.IsSuite || len(failed) == 0 || len(step.Report.Broken) > 0 || len(step.FailedCalls()) > 1 || step.TimedOut || r.job.Change == nil {
		return false
	}
	if result.onBase != nil && !cannotRun(result.onBase) {
		return false
	}
	if _, setup, _ := r.base(ctx); result.onBase == nil && setup == nil {
		return false
	}
	return !slices.ContainsFunc(failed, func(test testresult.Test) bool {
		place, _ := declaration(ctx, r.Languages, r.job.Change.MergeBase, test)
		return place.Path == ""
	})
}

// holdAgainst marks the result Inherited if all that is wrong with it is wrong on the base too, and else Failed.
func (r *Result) holdAgainst(base *run.Step) {
	head := r.Step
	r.onBase = base
	failedOnBase, atHead, onBase := testresult.IDs(base.FailedTests()), testresult.IDs(head.Report.Tests), testresult.IDs(base.Report.Tests)
	// A test that failed on the base may have moved to another file or package.
	moved := map[string]bool{}
	for _, test := range base.FailedTests() {
		moved[test.Name] = moved[test.Name] || !atHead[test.ID()]
	}
	r.Old = slices.DeleteFunc(r.neverPassed(head), func(test testresult.Test) bool {
		return !failedOnBase[test.ID()] && (onBase[test.ID()] || !moved[test.Name])
	})

	newCall := slices.ContainsFunc(head.FailedCalls(), func(exit shell.Exit) bool { return !slices.Contains(base.Exits, exit) })
	if last := len(head.Exits) - 1; last >= 0 && head.ExitCode != 0 && head.Exits[last].Doubtful() {
		newCall = newCall || !slices.Contains(base.Exits, head.Exits[last])
	}
	named := len(r.Old)+len(head.Report.Broken) > 0
	sameWords := (r.IsSuite || r.tooling) && base.Failed() && !run.AddsComplaint(head.Output, base.Output)

	r.Status = Failed
	if len(r.New()) == 0 && !newCall && !r.newlyBroken() && !head.TimedOut && head.ExitCode == base.ExitCode && (named || sameWords) {
		r.Status = Inherited
	}
}

// brokenBefore says whether a suite fails to load on the base for the same reason. One that the plan asks for by name
// is the plan's to supply.
func (r *Result) brokenBefore(broken testresult.Broken, base *run.Step) bool {
	if !r.IsSuite && strings.Contains(r.Command, path.Base(broken.Suite)) {
		return false
	}
	return slices.ContainsFunc(base.Report.Broken, func(old testresult.Broken) bool {
		return old.Suite == broken.Suite && !run.AddsComplaint(broken.Detail, old.Detail)
	})
}

// stoppers are the calls whose failure may have ended a script.
func stoppers(step *run.Step) []shell.Exit {
	return slices.DeleteFunc(slices.Clone(step.Exits), func(exit shell.Exit) bool { return !exit.Failed() && !exit.Doubtful() })
}

// cutShort says whether an old or flaky failure kept part of a script from running, as in "go test ./... && ./e2e.sh".
func cutShort(result Result) bool {
	if result.Status != Inherited && result.Status != Flaky || len(stoppers(result.Step)) == 0 {
		return false
	}
	reached := map[shell.Call]bool{}
	for _, exit := range result.Step.Exits {
		reached[exit.Call] = true
	}
	return slices.ContainsFunc(result.Script.Calls, func(call shell.Call) bool { return call.Kind != shell.Trivial && !reached[call] })
}

// lookPast runs such scripts again with the old failures forgiven. What fails after them is new, unless it is a test
// that fails on the base too.
func (r *replayer) lookPast(ctx context.Context, group []Result) error {
	forgiven := make([][]shell.Exit, len(group))
	for i, result := range group {
		if cutShort(result) {
			forgiven[i] = stoppers(result.Step)
		}
	}
	atHead, err := rerun(ctx, r.head, headTree+pastOld, group, cutShort, forgiven)
	if err != nil {
		return err
	}
	for i, step := range atHead {
		if step == nil {
			continue
		}
		further := group[i]
		further.Step = step
		newCall := slices.ContainsFunc(step.FailedCalls(), func(exit shell.Exit) bool { return !slices.Contains(forgiven[i], exit) })
		if step.ExitCode != 0 || step.TimedOut || newCall || len(further.New()) > 0 {
			further.Status = Failed
			group[i] = further
		}
	}
	namesMore := func(result Result) bool {
		return result.Status == Failed && result.Step.Tree == headTree+pastOld && len(result.New()) > 0
	}
	if !slices.ContainsFunc(group, namesMore) {
		return nil
	}
	base, _, err := r.base(ctx)
	if base == nil {
		return err
	}
	onBase, err := rerun(ctx, base, baseTree+pastOld, group, namesMore, forgiven)
	for i, base := range onBase {
		if base != nil {
			group[i].holdAgainst(base)
		}
	}
	return err
}
