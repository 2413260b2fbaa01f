package control

import (
	"context"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// Experiment runs checks in a checkout with some edits, or with none, and keeps what each run reported.
type Experiment struct {
	Name   string
	Edits  []sandbox.File
	Checks []Contrasted
	Seeks  Failure
	// Alternatives says that the checks are ways to run the same tests, so that the first one to name any is enough.
	Alternatives bool
}

// Contrasted is a check with the one that has to pass at the unedited head for its failure to mean something.
type Contrasted struct {
	Check
	// Contrast is nil where there is none.
	Contrast *Check
}

// Failure is a way in which a check can fail.
type Failure string

// Refusal is how a linter, a type checker or a coverage threshold fails: with no test failing, and nothing missing.
const (
	FailedAssertion Failure = "assertion"
	Refusal         Failure = "refusal"
)

// Reading is what one check of an Experiment did. Only the failure that is sought has a Contrast and runs Again.
type Reading struct {
	First, Contrast *run.Step
	Again           []*run.Step
}

// repeats is how often a failure has to come back. One that can block has to do so more often.
func (f Failure) repeats() int {
	if f == FailedAssertion {
		return 2
	}
	return 1
}

func (f Failure) shows(languages lang.Set, c Check, step *run.Step) bool {
	if f == FailedAssertion {
		return !step.TimedOut && len(failedAssertions(step)) > 0
	}
	report := step.Report
	lacks := step.Missing != "" || report.Unloaded || len(report.Broken) > 0 || missingFile.MatchString(step.Output)
	// A runner that finds fewer tests has been sent to where they were, and is no stricter for that.
	findsFewer := len(report.Runners) > 0 && len(step.Passed()) == 0 && len(c.AtHead.Passed()) > 0
	return c.fails(step) && !step.TimedOut && len(step.FailedTests()) == 0 && !lacks && !findsFewer && !languages.Matches(lang.Misconfigured, step.Output)
}

func failedAssertions(step *run.Step) []testresult.Test {
	return slices.DeleteFunc(step.FailedTests(), func(test testresult.Test) bool { return test.Cause != testresult.Assertion })
}

// steadyAssertions are the tests that failed an assertion in every run.
func (r Reading) steadyAssertions() []testresult.Test {
	if len(r.Again) < FailedAssertion.repeats() {
		return nil
	}
	tests := failedAssertions(r.First)
	for _, step := range r.Again {
		again := testresult.IDs(failedAssertions(step))
		tests = slices.DeleteFunc(tests, func(test testresult.Test) bool { return !again[test.ID()] })
	}
	return tests
}

// confirms says whether the sought failure came every time, while the contrast passed.
func (e *Experiment) confirms(languages lang.Set, c Contrasted, r Reading) bool {
	differs := func(step *run.Step) bool { return !e.Seeks.shows(languages, c.Check, step) }
	return len(r.Again) == e.Seeks.repeats() && !slices.ContainsFunc(r.Again, differs) && !c.Contrast.fails(r.Contrast)
}

// experiment adds no control to the plan, since the caller knows where it belongs in the order.
func (pl *planner) experiment(e *Experiment) Control {
	var checks []Check
	for _, c := range e.Checks {
		checks = append(checks, c.Check)
	}
	return Control{ID: digest(e.Name, e.Edits, checks), Head: pl.Head, Base: pl.Base, Experiment: e}
}

// againstThemselves contrasts each check with itself.
func againstThemselves(checks []Check) (contrasted []Contrasted) {
	for _, c := range checks {
		contrasted = append(contrasted, Contrasted{c, &c})
	}
	return contrasted
}

// conduct gives a Reading for each check in order, until one is enough.
func (r *runner) conduct(ctx context.Context, e *Experiment) (out Outcome, err error) {
	for _, c := range e.Checks {
		reading, err := r.take(ctx, e, c)
		if reading.First != nil {
			out.Readings = append(out.Readings, reading)
		}
		if err != nil || e.Alternatives && len(reading.First.Report.Tests) > 0 {
			return out, err
		}
		if e.Seeks == Refusal && e.confirms(r.pool.Languages, c, reading) {
			out.NoticedBy = run.Brief(c.Script.Text)
			break
		}
	}
	return out, nil
}

func (r *runner) take(ctx context.Context, e *Experiment, c Contrasted) (reading Reading, err error) {
	in := func(name string, edits []sandbox.File, check Check) (*run.Step, error) {
		if err := r.head.Edit(ctx, name, edits); err != nil {
			return nil, err
		}
		return r.step(ctx, r.head, check)
	}
	sought := func(step *run.Step) bool {
		shows := e.Seeks.shows(r.pool.Languages, c.Check, step)
		if shows && len(e.Edits) > 0 {
			r.effects[step.ID] = Noticed
		} else if !shows && c.fails(step) && (len(e.Edits) > 0 || len(step.Report.Tests) == 0) {
			r.effects[step.ID] = NoResult
		}
		return shows
	}
	if reading.First, err = in(e.Name, e.Edits, c.Check); err != nil || !sought(reading.First) || c.Contrast == nil {
		return reading, err
	}
	if reading.Contrast, err = in("head, for comparison", nil, *c.Contrast); err != nil {
		return reading, err
	}
	for range e.Seeks.repeats() {
		step, err := in(e.Name+", once more", e.Edits, c.Check)
		if err != nil {
			return reading, err
		}
		if reading.Again = append(reading.Again, step); !sought(step) {
			break
		}
	}
	return reading, nil
}
