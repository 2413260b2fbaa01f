package control

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// errBudget ends a control when the time for all of them is up.
var errBudget = errors.New("the time for runs without the work is spent")

// runner runs controls one after another.
type runner struct {
	pool     *run.Pool
	deadline time.Time
	head     *run.Tree
	// alone holds, by script key, how a check ran by itself at the head, so that controls need not repeat that.
	alone   map[string]*run.Step
	effects map[run.StepID]Effect
	// glanced holds, by switch, the test that noticed its edit at a glance, so that line proof need not repeat that.
	glanced map[int]string
}

func (r *runner) run(ctx context.Context, c Control) (outcome Outcome, err error) {
	before := len(r.pool.Steps())
	if r.head, _, err = r.pool.Shared(ctx, "head", c.Head); r.head == nil {
		return outcome, cmp.Or(err, errors.New("the head cannot be set up for the controls"))
	}
	switch {
	case c.Old != nil:
		outcome.Comparisons, err = r.tryOldTests(ctx, c)
	case c.Lines != nil:
		outcome.Lines, err = r.proveLines(ctx, c.Lines)
	case c.Experiment != nil:
		outcome, err = r.conduct(ctx, c.Experiment)
	default:
		outcome, err = r.takeWorkAway(ctx, c.Work)
	}
	if outcome.OutOfBudget = errors.Is(err, errBudget); outcome.OutOfBudget {
		err = nil
	}
	for _, step := range r.pool.Steps()[before:] {
		outcome.Steps = append(outcome.Steps, Step{step, r.effects[step.ID]})
	}
	return outcome, err
}

// step runs a check within the budget. Emptied code can loop for ever, so it gets a few times what it took at the head.
func (r *runner) step(ctx context.Context, tree *run.Tree, c Check, forgiven ...shell.Exit) (*run.Step, error) {
	const slack, factor = 30 * time.Second, 4
	for _, earlier := range c.After {
		step, err := r.step(ctx, tree, earlier)
		if err != nil {
			return nil, err
		}
		if step.Failed() && r.effects[step.ID] == "" {
			r.effects[step.ID] = NoResult
		}
	}
	left := time.Until(r.deadline)
	if left <= 0 {
		return nil, errBudget
	}
	tree.Limit = left
	if c.AtHead != nil {
		tree.Limit = min(left, slack+factor*c.AtHead.Duration)
	}
	step, err := tree.Run(ctx, run.Control, c.Script, forgiven...)
	if err == nil && step.TimedOut && tree.Limit == left {
		return nil, errBudget
	}
	return step, err
}

func (r *runner) runAlone(ctx context.Context, c Check) (*run.Step, error) {
	if step := r.alone[c.Script.Key]; step != nil {
		return step, nil
	}
	if err := r.head.Reset(ctx, "head, by itself"); err != nil {
		return nil, err
	}
	step, err := r.step(ctx, r.head, c)
	r.alone[c.Script.Key] = step
	return step, err
}

// ifItWorks lists a check of a few tests with its run at the head, or nothing unless they pass there by themselves.
func (r *runner) ifItWorks(ctx context.Context, c Check) ([]Check, error) {
	if c.Script.Key == "" {
		return nil, nil
	}
	step, err := r.runAlone(ctx, c)
	if err != nil {
		return nil, err
	}
	passed := testresult.IDs(step.Passed())
	works := len(passed) > 0 && !step.Failed()
	if c.Narrowed != nil {
		works = !step.TimedOut && !slices.ContainsFunc(c.Narrowed.Tests, func(id string) bool { return !passed[id] })
	}
	if c.AtHead = step; !works {
		return nil, nil
	}
	return []Check{c}, nil
}
