package replay

import (
	"context"
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/shell"
)

// The names of the checkouts.
const (
	headTree   = "head"
	secondTree = "head, second try"
	baseTree   = "base"
	// pastOld follows a name when the calls that fail on the base too are forgiven.
	pastOld = ", past the old failures"
)

// Job is what to replay.
type Job struct {
	// Head and MergeBase are commits.
	Head, MergeBase string
	Runs            []claims.Run
	Setup           []string
	Suite           string
	// A guess is dropped when it cannot run on the base.
	SetupGuessed, SuiteGuessed bool
}

// replayer is one replay in progress.
type replayer struct {
	*Session
	observed Observed
	// setupDropped says that the checkouts may lack what the checks need.
	setupDropped bool
}

// Replay sets up the head, then runs the plans' commands and the suite. With an error, it returns what it had seen.
func (s *Session) Replay(ctx context.Context, job Job) (Observed, error) {
	s.job, s.passedClean = job, map[string]*Step{}
	r := &replayer{Session: s}
	err := r.replay(ctx)
	r.observed.Steps = s.steps
	return r.observed, err
}

func (r *replayer) replay(ctx context.Context) error {
	planned, suite := r.checks()
	if len(planned)+len(suite) == 0 {
		return nil
	}
	for _, command := range r.job.Setup {
		script, ok := r.parse(command, "set-up command")
		if !ok {
			return nil
		}
		r.setup = append(r.setup, script)
	}
	if err := r.openHead(ctx); err != nil || r.head == nil {
		return err
	}
	if err := r.runGroup(ctx, planned); err != nil {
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

// runSuite runs the suite in a clean checkout, unless a plan's command stands for it.
func (r *replayer) runSuite(ctx context.Context, suite Check) error {
	if slices.ContainsFunc(r.observed.Results, func(result Result) bool { return result.IsSuite }) {
		return nil
	}
	if result, passed := r.suitePassed(suite); passed {
		r.observed.Results = append(r.observed.Results, result)
		return nil
	}
	delete(r.head.done, suite.script.Key)
	return r.runGroup(ctx, []Check{suite})
}

// checks lists each distinct command once. A plan's command that is the same as the suite is marked so.
func (r *replayer) checks() (planned, suite []Check) {
	seen := map[string]bool{}
	for _, run := range r.job.Runs {
		for _, check := range r.planChecks(run.Plan) {
			if !seen[check.script.Key] {
				seen[check.script.Key] = true
				planned = append(planned, check)
			}
		}
	}
	script, ok := r.parse(r.job.Suite, "suite")
	if !ok || script.Key == "" {
		return planned, nil
	}
	if i := slices.IndexFunc(planned, func(check Check) bool { return check.script.Key == script.Key }); i >= 0 {
		planned[i].IsSuite = true
	}
	return planned, []Check{{Kind: Suite, Command: script.Text, IsSuite: true, Guessed: r.job.SuiteGuessed, script: script}}
}

// planChecks reads a plan's commands. Each has a shell of its own, so one such as "cd web" or "./server &" is put in
// front of those that follow it.
func (r *replayer) planChecks(plan claims.Plan) []Check {
	const mostOpening = 4 << 10
	var checks []Check
	opening := ""
	for i, command := range plan.Commands {
		script, ok := r.parse(opening+command.Script, "verification command")
		switch {
		case !ok:
		case script.Opens && command.Task == "" && i+1 < len(plan.Commands) && len(script.Text) < mostOpening:
			opening = script.Text + "\n"
		default:
			checks = append(checks, Check{Kind: Verification, Command: script.Text, Place: command.Place, Plan: plan.Path, Task: command.Task, script: script})
		}
	}
	return checks
}

func (r *replayer) parse(command, what string) (shell.Script, bool) {
	script, err := shell.Parse(command)
	if err != nil {
		r.cause("the %s %s is not written for bash, the only shell in the sandbox: %v", what, Brief(command), err)
	}
	return script, err == nil
}

func (r *replayer) cause(format string, args ...any) {
	r.observed.Causes = append(r.observed.Causes, fmt.Sprintf(format, args...))
}

func (r *replayer) notice(format string, args ...any) {
	r.observed.Notices = append(r.observed.Notices, fmt.Sprintf(format, args...))
}

func (r *replayer) lacks(step *Step) {
	r.cause("%s needs %q, which the sandbox does not have; install it, or provide it with `setup` or `image` in the policy",
		Brief(step.Command), step.Missing)
}

func (r *replayer) notSetUp(command string) {
	r.cause("%s fails in a checkout that could not be set up; give a `setup` that works in the policy", Brief(command))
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
	if err := r.retry(ctx, results); err != nil {
		return err
	}
	if err := r.compare(ctx, results); err != nil {
		return err
	}
	for i := range results {
		r.excuse(&results[i])
		if err := r.dropOutdated(ctx, &results[i]); err != nil {
			return err
		}
	}
	r.observed.Results = append(r.observed.Results, results...)
	return nil
}

// runInOrder gives each check its first run, and remembers the tests that pass while the checkout is still as set-up
// left it. A plan's copy of the suite may use what earlier commands built, but is not the suite once they edit it.
func (r *replayer) runInOrder(ctx context.Context, checks []Check) ([]Result, error) {
	var setUp leftovers
	if slices.ContainsFunc(checks[1:], func(check Check) bool { return check.IsSuite }) {
		setUp = r.head.leftovers(ctx)
	}
	results, clean := make([]Result, len(checks)), true
	for i, check := range checks {
		if check.IsSuite && !clean && r.head.leftovers(ctx).since(setUp).editTheSuite() {
			check.IsSuite = false
		}
		opening := check.script.Opening()
		clean = clean && (!opening.Builds || r.head.succeeds(ctx, buildLeavesNothing))
		step, err := r.head.Run(ctx, check.Kind, check.script)
		if err != nil {
			return nil, err
		}
		results[i] = Result{Check: check, Status: Passed, Step: step}
		if step.Failed() {
			results[i].Status, clean = Failed, false
		}
		if clean && opening.Tests != "" {
			r.passedClean[opening.Tests] = step
		}
		clean = clean && opening.Inert
	}
	return results, nil
}

// dropOutdated drops a task's command that only looks at files, and that held until later tasks changed them. One that
// runs the work has found a regression.
func (r *replayer) dropOutdated(ctx context.Context, result *Result) error {
	if result.Status != Failed || result.Step.TimedOut || result.script.Has(shell.Test, shell.Build, shell.Lint, shell.Artifact) {
		return nil
	}
	command := r.commandAt(result.Place)
	if command.HeldAt == "" {
		return nil
	}
	tree, err := r.OpenAt(ctx, "commit of task "+command.Task, command.HeldAt)
	if err != nil || tree == nil {
		return err
	}
	step, err := tree.Run(ctx, result.Kind, result.script)
	if err != nil {
		return err
	}
	if !step.Failed() {
		result.Status = Dropped
		r.notice("task %s's command %s held at its commit %.7s, and later tasks outdated it", command.Task, Brief(result.Command), command.HeldAt)
	}
	return tree.workspace.Close()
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
func (r *replayer) excuse(result *Result) {
	switch {
	case result.Status != Failed:
	case result.Step.Missing != "":
		result.Status = Unavailable
		r.lacks(result.Step)
	case r.setupDropped && len(result.New()) == 0:
		result.Status = Unavailable
		r.notSetUp(result.Command)
	}
}
