// Package control finds out whether passing checks mean anything: it takes the work away and runs them again, and it
// runs the base's tests on the new source.
package control

import (
	"context"
	"errors"
	"time"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/observe/scope"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/run"
)

// Job is a change that has been replayed.
type Job struct {
	Change *change.Change
	Files  project.Files
	Runs   []claims.Run
	Plans  map[claims.RunID]scope.Plan
	Replay replay.Observed
	Budget time.Duration

	Languages lang.Set
}

// Observed is what the controls showed.
type Observed struct {
	Kind Kind
	// Whole is the proof of all the source together. It is the zero Proof when no source changed.
	Whole Proof
	Tasks []TaskProof
	Old   OldTests
	// Effects says what each step that ran with work taken away showed.
	Effects map[*run.Step]Effect
	// Causes say which verdict the budget left open.
	Causes []string
}

// Status is how far the checks bear a piece of work out.
type Status string

// Weak work is needed for the checks to compile or load, and nothing more could be learned.
const (
	Proven      Status = "proven"
	Weak        Status = "weak"
	Unproven    Status = "unproven"
	NotMeasured Status = "not measured"
)

// Proof is what the controls showed of one piece of work.
type Proof struct {
	Status Status
	// Detail names the test that noticed, what nothing noticed, or why nothing was measured.
	Detail string
	// Place is where the work begins.
	Place claims.Place
	// Tests are the new tests that came with the work.
	Tests []string
}

// TaskProof is the proof of one task.
type TaskProof struct {
	Plan, Task string
	// Refactor says that the task declares that it changes no behaviour.
	Refactor bool
	Proof
}

// errBudget ends the controls when their time is up.
var errBudget = errors.New("the budget for controls is spent")

// lab is one run of the controls.
type lab struct {
	Job
	pool     *run.Pool
	head     *run.Tree
	deadline time.Time
	sources  []*source
	tests    testFiles
	checks   checks
	// measured holds each piece of work's proof by its key, since a task is often the whole change.
	measured map[string]Proof
	observed Observed
}

// Run runs the controls in the session that replayed the change. With an error, it returns what it had seen.
func Run(ctx context.Context, pool *run.Pool, job Job) (Observed, error) {
	l := &lab{
		Job: job, pool: pool, deadline: time.Now().Add(job.Budget), measured: map[string]Proof{},
		observed: Observed{Effects: map[*run.Step]Effect{}},
	}
	err := l.run(ctx)
	return l.observed, err
}

func (l *lab) run(ctx context.Context) (err error) {
	if l.head, _, err = l.pool.Shared(ctx, "head", l.Change.Head.Commit); err != nil {
		return err
	}
	if l.sources, err = readSources(l.Languages, l.Change.Repo, l.Files); err != nil {
		return err
	}
	if l.tests, err = readTestFiles(l.Languages, l.Change.Repo, l.Files); err != nil {
		return err
	}
	l.checks = checksOf(l.Replay)
	l.observed.Kind = l.kind()

	// What can block goes first, so that the budget runs out on what cannot.
	if err = l.tryOldTests(ctx); errors.Is(err, errBudget) {
		l.outOfBudget("the base's tests had run on the new source")
	} else if err != nil {
		return err
	}
	return l.prove(ctx)
}

// prove measures each task, and the whole change as long as no task has proven it.
func (l *lab) prove(ctx context.Context) error {
	whole := l.wholeWork()
	for i, task := range l.taskWorks() {
		proof, err := l.measure(ctx, task.work)
		if err != nil {
			return err
		}
		l.observed.Tasks = append(l.observed.Tasks, TaskProof{task.plan, task.id, task.refactor, proof})
		switch {
		case l.observed.Whole.Status == Proven:
		case proof.Status == Proven:
			l.observed.Whole = proof
		case i == 0 && len(task.work.parts) > 0:
			if err := l.proveWhole(ctx, whole); err != nil {
				return err
			}
		}
	}
	if l.observed.Whole.Status == "" && len(l.Files.Of(policy.Source)) > 0 {
		return l.proveWhole(ctx, whole)
	}
	return nil
}

func (l *lab) proveWhole(ctx context.Context, whole work) (err error) {
	if l.observed.Whole, err = l.measure(ctx, whole); l.observed.Whole.Detail == errBudget.Error() {
		l.outOfBudget("any check had noticed the change")
	}
	return err
}

func (l *lab) outOfBudget(before string) {
	l.observed.Causes = append(l.observed.Causes,
		"the controls' budget of "+l.Budget.String()+" ran out before "+before+"; raise `budget` in the policy")
}
