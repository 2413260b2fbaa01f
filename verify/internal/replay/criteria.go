package replay

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/criterion"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// What can become of a criterion besides Passed, Failed, Inherited, Leftover and Unavailable.
const (
	// Unsettled holds as far as a run can show, but states more.
	Unsettled Status = "unsettled"
	// Doubtful is false only by a guess at what its words mean.
	Doubtful Status = "doubtful"
	// Outdated is false at the head, but held at an earlier commit or understates the number of tests.
	Outdated Status = "outdated"
)

// CriterionResult is a criterion that is a command, with what became of it. Only Passed means that it was observed to
// hold at the head.
type CriterionResult struct {
	// Plan is the plan's path, and Task the task's id.
	Plan, Task string
	Run        claims.RunID
	Criterion  claims.Criterion
	// Check is that of the criterion's commands which decides the status.
	Check  criterion.Check
	Status Status
	// Step is the run at the head. It is nil if the command was not started.
	Step *run.Step
	// Unaided says that the step ran tests, and found no file that another command had left.
	Unaided bool
	// HeldAt is the earlier commit at which an Outdated criterion held, if any.
	HeldAt string
}

// Unmet says what a step did that makes the criterion false. It is empty if the criterion holds.
func (r CriterionResult) Unmet(step *run.Step) string {
	unmet := r.Check.UnmetBy(step.Outcome, step.Report)
	if unmet == "" && r.Check.WantsSuccess() && step.Failed() {
		return "exits with 0 but hides a failure"
	}
	return unmet
}

// trial is one command of a criterion on its way to a status.
type trial struct {
	CriterionResult
	// files are those of its task.
	files []claims.PlannedFile
	// folder is where its plan's verification runs, if not in the root.
	folder string
	// tooling says that a task list or a description names a linter or a build, which may need more than the sandbox has.
	tooling bool
	// final says that a failure gets no further try.
	final bool
	// tries are its runs so far.
	tries []*run.Step
}

func (t *trial) open() bool {
	return t.Status == Failed && !t.final
}

// criteria runs the criteria that are commands. With an error there are no results, since a criterion
// that seems false has not had all its tries.
func (r *replayer) criteria(ctx context.Context) ([]CriterionResult, error) {
	groups := slices.DeleteFunc(r.ownTrials(), r.needsAuthor)
	if len(groups) == 0 {
		return nil, nil
	}
	e := examiner{replay: r, pool: r.Pool, trials: slices.Concat(groups...)}
	if err := e.examine(ctx, r.head, r.job.Change); err != nil {
		return nil, err
	}
	results := make([]CriterionResult, len(groups))
	for i, group := range groups {
		results[i] = slices.MinFunc(group, func(a, b *trial) int { return worseFirst(a.Status, b.Status) }).CriterionResult
	}
	return results, nil
}

func worseFirst(a, b Status) int {
	order := []Status{Failed, Doubtful, Inherited, Leftover, Outdated, Unavailable, Unsettled, Passed}
	return slices.Index(order, a) - slices.Index(order, b)
}

// trialsOf has a group for each criterion that can be run.
func trialsOf(runs []claims.Run) [][]*trial {
	var groups [][]*trial
	for _, run := range runs {
		folder := workingFolder(run.Plan)
		for _, task := range run.Plan.Tasks {
			if task.Deferred != nil {
				continue
			}
			for _, stated := range task.Criteria {
				parsed, ok := criterion.Parse(stated.Text)
				if !ok {
					continue
				}
				var group []*trial
				for _, check := range parsed.All() {
					tooling := run.Plan.Loose && check.Script.Has(shell.Lint, shell.Build, shell.Artifact)
					result := CriterionResult{Run: run.ID, Plan: run.Plan.Path, Task: task.ID, Criterion: stated, Check: check}
					group = append(group, &trial{CriterionResult: result, files: task.Files, folder: folder, tooling: tooling})
				}
				groups = append(groups, group)
			}
		}
	}
	return groups
}

var entersFolder = regexp.MustCompile(`^\s*cd +(\w[\w./-]*)`)

func workingFolder(plan claims.Plan) string {
	for _, command := range plan.Commands {
		if match := entersFolder.FindStringSubmatch(command.Script); match != nil {
			return match[1]
		}
	}
	return ""
}

// judge gives a trial the status that a run at the head shows.
func (t *trial) judge(step *run.Step) {
	t.Step, t.final, t.Unaided = step, step.TimedOut, false
	switch holds := t.Unmet(step) == ""; {
	case lacksProgram(step):
		// Another command may yet build it.
		t.Status = Failed
	case holds && t.Check.Settled(step.Report):
		t.Status = Passed
	case holds || t.Check.WantsRed() && len(step.Report.Tests) > 0:
		// Tests that have to fail describe the time before the work.
		t.Status = Unsettled
	default:
		t.Status = Failed
	}
}

func lacksProgram(step *run.Step) bool {
	const cannotExecute = 126
	return step.Missing != "" || slices.ContainsFunc(step.Exits, func(exit shell.Exit) bool {
		return (exit.Code == shell.NotFound || exit.Code == cannotExecute) && !exit.Optional()
	})
}

var (
	noSetting = regexp.MustCompile(`(?i)(?-i:[A-Z]+_[A-Z_]+)\W* (environment variable )?(is not set|must be set|is required)|` +
		`grep: .*(not supported|support for the -P|too large)`)
	noFile   = regexp.MustCompile(`(?i)no such file|ENOENT`)
	noModule = regexp.MustCompile(`No module named '(\w+)`)
)

// cannotRunHere says whether a step failed for want of something that only the author's machine has.
func cannotRunHere(step *run.Step) bool {
	lacksInput := strings.Contains(step.Command, " /tmp/") && noFile.MatchString(step.Output)
	// A module that the command itself names is what was to be made. Any other may be a package that set-up left out.
	module := lang.Capture(noModule, step.Output)
	lacksPackage := module != "" && !strings.Contains(step.Command, module)
	return lacksProgram(step) || lacksInput || lacksPackage || step.LacksNetwork() || noSetting.MatchString(step.Output)
}
