package replay

import (
	"context"
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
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
	Setup  []string
	Suite  string
	Reset  string
	// A guess is dropped when it cannot run on the base.
	SetupGuessed, SuiteGuessed bool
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
	for _, command := range r.job.Setup {
		script, ok := r.parse(command, "set-up command")
		if !ok {
			return nil
		}
		r.Setup = append(r.Setup, script)
	}
	var ok bool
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

// runSuite runs the suite in a clean checkout, unless a plan's command is the same.
func (r *replayer) runSuite(ctx context.Context, suite Check) error {
	if slices.ContainsFunc(r.observed.Results, func(result Result) bool { return result.IsSuite }) {
		return nil
	}
	r.head.Forget(suite.Script)
	return r.runGroup(ctx, []Check{suite})
}

// checks lists each distinct command once. A plan's command that is the same as the suite is marked so.
func (r *replayer) checks() (planned, suite []Check) {
	seen := map[string]bool{}
	for _, run := range r.job.Runs {
		for _, check := range r.planChecks(run.ID, run.Plan) {
			if !seen[check.Script.Key] {
				seen[check.Script.Key] = true
				planned = append(planned, check)
			}
		}
	}
	script, ok := r.parse(r.job.Suite, "suite")
	if !ok || script.Key == "" {
		return planned, nil
	}
	r.Suite = script
	if i := slices.IndexFunc(planned, func(check Check) bool { return check.Script.Key == script.Key }); i >= 0 {
		planned[i].IsSuite = true
	}
	return planned, []Check{{Kind: run.Suite, Command: script.Text, IsSuite: true, Guessed: r.job.SuiteGuessed, Script: script}}
}

// planChecks reads a plan's commands. Each has a shell of its own, so one such as "cd web" or "./server &" is put in
// front of those that follow it.
func (r *replayer) planChecks(id claims.RunID, plan claims.Plan) []Check {
	const mostOpening = 4 << 10
	if plan.IsStaged() {
		return nil
	}
	var checks []Check
	opening := ""
	for i, command := range plan.Commands {
		script, ok := r.parse(opening+command.Script, "verification command")
		switch {
		case !ok:
		case script.Opens && command.Task == "" && i+1 < len(plan.Commands) && len(script.Text) < mostOpening:
			opening = script.Text + "\n"
		default:
			checks = append(checks, Check{Kind: run.Verification, Command: script.Text, Place: command.Place, Run: id, Task: command.Task, Script: script})
		}
	}
	return checks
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
