package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/rules"
)

// execution is what running the change showed, and what the rules make of it.
type execution struct {
	// skipped says why nothing ran.
	skipped        string
	sandbox, image string
	projects       []Project
	replay         replay.Observed
	proof          control.Observed
	findings       []rules.Finding
	steps          []Step
	notices        []string
}

// execute runs the projects without downloading Git LFS files, which are mostly pictures that no check reads. Only if
// something then fails does it download them and run the projects again, so that nothing is judged by a pointer.
func execute(ctx context.Context, in input, static rules.DiffFacts, prove prover) (ran execution, err error) {
	defer catchPanic(&err)
	target, notices, err := replayTarget(ctx, in)
	if err != nil {
		return ran, err
	}
	checkouts := target.Checkouts(in.change.Base, change.Origin(in.options.Origin))
	defer checkouts.Close()
	for {
		ran, err = runProjects(ctx, site{in, static, target, checkouts}, prove)
		ran.notices = slices.Concat(notices, ran.notices)
		pointers := checkouts.Pointers()
		if err != nil || len(pointers) == 0 {
			return ran, err
		}
		files := words.Quoted(pointers, 1)
		if !ran.failed() {
			ran.notices = append(ran.notices, fmt.Sprintf("the checks passed without the content of the files in Git LFS (%s)", files))
			return ran, nil
		}
		// An attempt on pointers judges nothing, so only its steps are worth showing if there is no other.
		ran = execution{steps: ran.steps, notices: notices}
		if err := checkouts.Download(ctx); err != nil {
			return ran, fmt.Errorf("a check fails, perhaps for want of the files in Git LFS (%s): %w", files, err)
		}
	}
}

func (e execution) failed() bool {
	return slices.ContainsFunc(e.replay.Results, func(r replay.Result) bool { return r.Status != replay.Passed }) ||
		slices.ContainsFunc(e.findings, func(f rules.Finding) bool { return f.Level == policy.Block })
}

// replayTarget is the change to execute, with a notice if that is not the one that was read.
func replayTarget(ctx context.Context, in input) (*change.Change, []string, error) {
	o := in.options
	if o.Replay == "" {
		return in.change, nil, nil
	}
	span := change.Range{Base: cmp.Or(o.ReplayBase, in.change.Base.Commit), Head: o.Replay, BaseName: in.change.BaseName, MergeBase: o.ReplayBase}
	target, err := in.repo.Change(ctx, span)
	if err != nil {
		return nil, nil, err
	}
	const notice = "the replay is of %.12s in place of the head, and its failures are compared with %.12s"
	return target, []string{fmt.Sprintf(notice, target.Head.Commit, target.MergeBase.Commit)}, nil
}
