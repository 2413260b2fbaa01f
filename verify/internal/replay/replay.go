package replay

import (
	"context"
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// The names of the checkouts.
const (
	headTree   = "head"
	secondTree = "head, second try"
	baseTree   = "base"
	// againTree is where a command that passed is run again, to see whether it still does.
	againTree = "head, after the other runs"
	// pastOld follows a name when the calls that fail on the base too are forgiven.
	pastOld = ", past the old failures"
)

// Job is what to replay.
type Job struct {
	// Head and MergeBase are commits.
	Head, MergeBase string
	// Change has the commits at which a false criterion may have held.
	Change *change.Change
	Runs   []claims.Run
	// Scripts are those of the runs' commands that run here, by their keys.
	Scripts map[string]project.Routed
	// BaseSetup takes the place of Setup on the merge base. A guess is dropped when it cannot run there.
	Setup, BaseSetup []string
	SetupGuessed     bool
	Suites           []project.Suite
	Reset            string
}

// replayer is one replay in progress.
type replayer struct {
	*run.Pool
	job Job
	// head is nil if it could not be set up.
	head     *run.Tree
	observed Observed
	// setupDropped says that the checkouts may lack what the checks need.
	setupDropped bool
}

// Run sets up the head, then runs the plans' commands, the suite and the criteria. It leaves the set-up that worked
// in the pool. With an error, it returns what it had seen.
func Run(ctx context.Context, pool *run.Pool, job Job) (Observed, error) {
	r := &replayer{Pool: pool, job: job}
	err := r.replay(ctx)
	if r.observed.SetUp = r.head != nil; err == nil && r.observed.SetUp {
		r.observed.Criteria, err = r.criteria(ctx)
	}
	if err == nil {
		r.requirePassedTest()
	}
	r.observed.Steps = pool.Steps()
	return r.observed, err
}

func (r *replayer) replay(ctx context.Context) error {
	planned, suite := r.checks()
	if len(planned)+len(suite) == 0 {
		return nil
	}
	var ok bool
	if r.Setup, ok = r.parseSetup(r.job.Setup); !ok {
		return nil
	}
	r.Base = r.job.MergeBase
	r.BaseSetup, _ = r.parseSetup(r.job.BaseSetup)
	if r.ResetCommand, ok = r.parse(r.job.Reset, "reset"); !ok {
		return nil
	}
	if err := r.openHead(ctx); err != nil || r.head == nil {
		return err
	}
	if err := r.runGroup(ctx, r.learnPaths(ctx, planned)); err != nil {
		return err
	}
	for _, check := range suite {
		if err := r.runSuite(ctx, check); err != nil {
			return err
		}
	}
	r.requireCode()
	return nil
}

// runSuite runs a suite in a clean checkout, unless a plan's command is the same, or has repeated it and passed.
func (r *replayer) runSuite(ctx context.Context, suite Check) error {
	if slices.ContainsFunc(r.observed.Results, func(result Result) bool { return result.IsSuite && result.Script.Key == suite.Script.Key }) {
		return nil
	}
	for _, planned := range r.observed.Results {
		if planned.repeats && planned.Status == Passed && len(planned.Step.Passed()) > 0 && planned.Script.Repeats(suite.Script, r.Languages.Patterns(lang.Verbosity)) {
			r.observed.Results = append(r.observed.Results, Result{Check: suite, Status: Passed, Step: planned.Step, Tries: planned.Tries})
			return nil
		}
	}
	causes := len(r.observed.Causes)
	r.head.Forget(suite.Script)
	if err := r.runGroup(ctx, []Check{suite}); err != nil {
		return err
	}
	// A Makefile's target often starts with tools that only its authors have.
	last := &r.observed.Results[len(r.observed.Results)-1]
	habit, ok := r.parse(suite.Suite.Habit, "suite")
	if !ok || habit.Key == "" || len(last.Step.Report.Tests) > 0 || last.Step.Missing == "" && !last.deadOnBase() {
		return nil
	}
	last.Status, r.observed.Causes = Dropped, r.observed.Causes[:causes]
	r.notice("%s %s, so %s ran in its place; name the suite with `test` in the policy", run.Brief(suite.Command), whyNot(last.Step), run.Brief(habit.Text))
	r.Suites = append(r.Suites, habit)
	suite.Command, suite.Script, suite.Guessed = habit.Text, habit, true
	return r.runGroup(ctx, []Check{suite})
}

func (r *replayer) parseSetup(commands []string) (scripts []shell.Script, ok bool) {
	for _, command := range commands {
		script, ok := r.parse(command, "set-up command")
		if !ok {
			return nil, false
		}
		scripts = append(scripts, script)
	}
	return scripts, true
}

func (r *replayer) parse(command, what string) (shell.Script, bool) {
	script, err := shell.Parse(command)
	if err != nil {
		r.cause("the %s %s is not written for bash, the only shell in the sandbox: %v", what, run.Brief(command), err)
	}
	return script, err == nil
}

func (r *replayer) cause(format string, args ...any) {
	r.observed.Causes = append(r.observed.Causes, fmt.Sprintf(format, args...))
}

func (r *replayer) notice(format string, args ...any) {
	r.observed.Notices = append(r.observed.Notices, fmt.Sprintf(format, args...))
}

func (r *replayer) lacks(step *run.Step) {
	r.cause("%s needs %q, which the sandbox does not have; install it, or provide it with `setup` or `image` in the policy",
		run.Brief(step.Command), step.Missing)
}

func (r *replayer) notSetUp(command string) {
	r.cause("%s fails in a checkout that could not be set up; give a `setup` that works in the policy", run.Brief(command))
}

// requireCode keeps a sandbox without the project's toolchain or dependencies from looking like a change with nothing to run.
func (r *replayer) requireCode() {
	for _, result := range r.observed.Results {
		switch {
		case result.Status != Dropped || r.observed.RanCode():
		case result.Step.Missing != "":
			r.lacks(result.Step)
		case r.setupDropped:
			r.notSetUp(result.Command)
		}
	}
}
