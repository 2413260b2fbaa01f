// Package control finds out whether passing checks mean anything. It is mutation testing: it takes the work away, or
// makes one line of it wrong, and runs the checks again. It also runs the base's tests on the new source.
//
// Plan decides what to try, Run tries it, and Conclude says what that showed. Only Run starts a process, and what it
// takes and returns can be written as JSON, so controls can run in any order and on any machine.
package control

import (
	"crypto/sha256"
	"fmt"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// Control is one experiment. It needs nothing from another control. Exactly one of its last four fields is set.
type Control struct {
	// ID is a digest of the edits and commands.
	ID string
	// Head and Base are the commits on which it runs.
	Head, Base string
	// Unless lists controls that make this one needless by being noticed. To run it all the same changes no result.
	Unless []string
	// Glance is a control that makes this one needless by meeting one of its Goals.
	Glance string `json:",omitempty"`

	Work       *WorkControl `json:",omitempty"`
	Old        *OldControl  `json:",omitempty"`
	Experiment *Experiment  `json:",omitempty"`
	Lines      *LineControl `json:",omitempty"`
}

// WorkControl takes a piece of work away, and looks for a check that notices.
type WorkControl struct {
	// TakeBack comes first. Where it only leaves names missing, the Emptying trials follow in order.
	TakeBack Trial
	Emptying []Trial
	// RemoveFiles comes last if there is one, since a new file can act without any function, as by registering itself.
	RemoveFiles *Trial
	// If nothing notices work that brings tests, Exercise asks whether those check its functions at all. Vary asks that
	// again of edited functions, for which zero may be the right answer. If they do not, and nothing else ties them to
	// the work, Trip asks whether they reach it.
	Exercise, Vary, Trip *Trial
	Witnesses            Witnesses

	// OwnTests run just the tests that came with the work. Each is used only if it does so at the head.
	OwnTests []Check
	// OwnCriteria are the quick ones among the task's criteria.
	OwnCriteria []Check
	// All run only if the quick checks prove nothing.
	All []Check
	// PartlyEmptied says that some of the work is in a form that cannot be emptied.
	PartlyEmptied bool
	// Rebuild are the set-up commands that may have built or installed a copy of the head's code.
	Rebuild []shell.Script
}

// Trial is one edited checkout.
type Trial struct {
	Name  string
	Edits []sandbox.File
	// NamesGone says that the edits may remove names, so that an error about one is not behaviour.
	NamesGone bool
	// Build compiles the edited code before any check runs.
	Build    []shell.Script
	Disguise Disguise
}

// OldControl runs the base's tests, under the base's runner configuration, on the new source.
type OldControl struct {
	Edits  []sandbox.File
	Suites []Check
	// Concerned, if set, runs only the old tests that the change can bear on, and may spare the Suites.
	Concerned *Concerned
	AtHead    Results
	// Folders are those of the Input.
	Folders []string
	// Renames are in the Edits already, and are undone in NewTests and Rewrites.
	Renames Renames

	// The rest are edits of the base, which tell what became of a test that fails. NewTests writes the head's test
	// files, and Rewrites hold the same edits test by test.
	NewTests []sandbox.File
	Rewrites []Rewrite
	// Removed empties the functions that the change removes, and Edited those that it edits.
	Removed, Edited []sandbox.File
	// RemovedData takes away the tests' data files that the change deletes or renames.
	RemovedData []sandbox.File
	// Rebuild are the set-up commands that may have built or installed a copy of the base's code.
	Rebuild []shell.Script
}

// Rewrite is a test file as it was, with the tests in it that were edited or may have been renamed.
type Rewrite struct {
	File  sandbox.File
	Tests []NewVersion
}

// NewVersion is what stands in an old test's place.
type NewVersion struct {
	Old        lang.Span
	Name, Text string
}

// Concerned are suites that are narrowed to some old tests, which are given by their declared names.
type Concerned struct {
	Suites []Check
	Tests  []string
}

// Outcome is what happened in one control.
type Outcome struct {
	ID    string
	Steps []Step
	// OutOfBudget says that time ran out before the control had an answer, and CutShort that the sandbox failed.
	OutOfBudget, CutShort bool

	// NoticedBy names the test or command that noticed the work being gone, if any did.
	NoticedBy string
	// Stuck says that some check never got as far as behaviour.
	Stuck bool
	// Once names a test or command that failed without the work, and then with it too.
	Once string
	// Emptied says that the last thing tried was to empty functions.
	Emptied bool
	// Borrowed says that another task's test or criterion failed.
	Borrowed bool
	// Exercised and Reached are the answers of those trials.
	Exercised, Reached bool
	// RanAlone names the work's own tests that passed when they were run by themselves.
	RanAlone []string

	// Comparisons has an entry for each command in which old tests failed.
	Comparisons []Comparison

	// Readings has an entry for each check of an Experiment that ran.
	Readings []Reading

	Lines *LineOutcome `json:",omitempty"`
}

// Comparison is a failure of old tests on the new source, beside the runs that tell whether the change caused it.
type Comparison struct {
	Check Check
	// Second and OnBase are nil if the runs before them left nothing to ask.
	First, Second, OnBase *run.Step
	// Failures are those that came every time.
	Failures []OldFailure
}

// OldFailure is an old test that passes on the base and fails on the new source. A command that names no tests counts
// as one test, which has no Runner.
type OldFailure struct {
	Test testresult.Test
	// Gone says that it needs code that the change removes.
	Gone bool
	// NewOnOld is how its new version ends on the old source. It is empty if there is none, or if that does not load.
	NewOnOld testresult.Status
	// Blunted says that it noticed the edited functions being emptied, and its new version does not.
	Blunted bool
	// DataGone says that it needs a data file that the change takes away. It is asked only if NewOnOld is Passed.
	DataGone bool
}

// Step is a command that a control ran. Its Effect is empty if it ran with the work in place.
type Step struct {
	*run.Step
	Effect Effect
}

func digest(name string, edits []sandbox.File, checks []Check) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", name)
	for _, edit := range edits {
		fmt.Fprintf(hash, "%q %v %v %q", edit.Path, edit.Mode, edit.Remove, edit.Data)
	}
	for _, check := range checks {
		fmt.Fprintf(hash, "%q", check.Script.Key)
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}
