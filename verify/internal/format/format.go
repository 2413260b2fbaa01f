// Package format is the contract between Proofmark and the reader of one harness, and what all readers share.
package format

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
	"github.com/proofmark/proofmark/verify/internal/markdown"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// Format is all that Proofmark knows of one way to write claims down.
type Format struct {
	// Name is the harness's, as reports show it.
	Name string
	// Signs are globs for paths that only this harness makes.
	Signs []string
	// Lists are the tools whose task lists it reads with no receipts asked for.
	Lists []Tool
	// Committed has a sample path from each place that a pull request must bring, so git may not ignore it.
	Committed []string
	// Read finds the format's runs in a change. It states what the harness requires and what the files say, and judges
	// nothing. An error is the repository's fault, unless it is an *Excess, which comes with IsEvidence.
	Read func(Input) (Found, error)
	// Plan reads one file as a plan, if it recognises the file. It is nil where plans have no mark of their own.
	Plan func(path string, data []byte) (read claims.Plan, recognised bool, err error)
	// AnyPlan reads a file that no format recognises and that has no task headings. It may be nil.
	AnyPlan func(path string, data []byte) (claims.Plan, error)
	// Packing is nil for a harness whose files are committed as they are.
	Packing *Packing
}

// Tool is a program that writes task lists, with globs for what it leaves in a repository.
type Tool struct {
	Name  string
	Signs []string
}

// Input is what a format may look at.
type Input struct {
	*change.Change
	// Plans are the policy's globs for plans that come without a harness. It is nil where the policy is silent.
	Plans []string
	// IsCode says whether a path is a program's source.
	IsCode func(path string) bool
	// IsTaken says whether a path is the evidence of an earlier format. Set.Read fills it in.
	IsTaken func(path string) bool
	// HasHarness says that an earlier format has found a run with a strict plan. Set.Read fills it in.
	HasHarness bool
	// Description is what the pull request says of itself, if that is known.
	Description string
}

// Searches says that plans and task lists are looked for in their usual places. A harness's judges saw its own plan, so
// one that merely lies beside it neither widens the scope nor owes receipts.
func (in Input) Searches() bool { return !in.HasHarness && !in.SearchIsOff() }

// SearchIsOff says that the policy wants nothing found but a harness's runs.
func (in Input) SearchIsOff() bool { return in.Plans != nil && len(in.Plans) == 0 }

// IsNamed says that the policy names a file as a plan.
func (in Input) IsNamed(file string) bool {
	return slices.ContainsFunc(in.Plans, func(glob string) bool { return policy.Match(glob, file) })
}

// Deferrals has, by a task's id, who says that it is left for later: a commit or the description.
func (in Input) Deferrals(tasks []claims.Task) map[string]string {
	said := map[string]string{}
	for id, sentence := range plan.Deferrals(markdown.Text([]byte(in.Description)), tasks) {
		said[id] = fmt.Sprintf("%s says %.160q", ByDescription, sentence)
	}
	for _, commit := range in.Commits {
		subject, body, _ := strings.Cut(commit.Message, "\n")
		for id, sentence := range plan.Deferrals(subject+"\n\n"+body, tasks) {
			said[id] = fmt.Sprintf("commit %.7s says %.160q", commit.ID, sentence)
		}
	}
	return said
}

// ByDescription opens the reason of a task that nothing committed defers.
const ByDescription = "the description"

// Defer marks a task of a plan as claiming nothing.
func Defer(p *claims.Plan, i int, why string) {
	p.Tasks[i].Deferred = &claims.Statement{Text: why, Place: claims.Place{Path: p.Path, Line: p.Tasks[i].Line}}
}

// Found is what a reader recognised.
type Found struct {
	// Runs belong to the pull request, oldest first.
	Runs []claims.Run
	// IsEvidence says whether a path is the harness's own. Such a file needs no plan, so it must never be a program.
	IsEvidence func(path string) bool
	// Notices tell of files that were meant to be read and were not.
	Notices []string
}

// Set is a list of formats, in the order in which their runs are shown.
type Set []Format

// Read asks every format for its runs. An error is Proofmark's own failure: evidence that cannot be read is a claim of
// its run.
func (s Set) Read(in Input) (Found, error) {
	var runs []claims.Run
	var notices []string
	in.IsTaken = func(string) bool { return false }
	for _, f := range s {
		found, err := f.Read(in)
		if excess, isExcess := errors.AsType[*Excess](err); isExcess {
			found.Runs = []claims.Run{{Unreadable: []claims.Statement{excess.Statement}}}
		} else if err != nil {
			return Found{}, err
		}
		for _, run := range found.Runs {
			run.ID, run.Harness = claims.RunID(len(runs)+1), cmp.Or(run.Harness, f.Name)
			runs = append(runs, run)
		}
		notices, in.HasHarness = append(notices, found.Notices...), slices.ContainsFunc(runs, isHarness)
		earlier := in.IsTaken
		in.IsTaken = func(path string) bool { return earlier(path) || found.IsEvidence(path) }
	}
	return Found{Runs: runs, IsEvidence: in.IsTaken, Notices: notices}, nil
}

func isHarness(run claims.Run) bool { return !run.Plan.Loose && run.Harness != Alone }

// Alone is the name of the format for plans that come with nothing else.
const Alone = "plan alone"

// Plan reads one file as the last format that recognises it would, or else as a plan without a harness.
func (s Set) Plan(path string, data []byte) (claims.Plan, error) {
	path = filepath.ToSlash(path)
	for _, f := range slices.Backward(s) {
		if f.Plan == nil {
			continue
		}
		if read, recognised, err := f.Plan(path, data); recognised {
			return read, err
		}
	}
	read, err := plan.ParseAlone(path, data)
	if i := slices.IndexFunc(s, func(f Format) bool { return f.AnyPlan != nil }); i >= 0 && errors.Is(err, plan.ErrNoTasks) {
		if other, otherErr := s[i].AnyPlan(path, data); otherErr == nil {
			return other, nil
		}
	}
	return read, err
}

// IsState holds for a file in a harness's top folder, which it goes on writing while its agent verifies.
func (s Set) IsState(file string) bool {
	top, _, _ := strings.Cut(file, "/")
	return slices.ContainsFunc(s, func(f Format) bool { return slices.Contains(f.Signs, top) })
}

// Say makes a statement about a place, as fmt.Sprintf makes a text.
func Say(place claims.Place, text string, args ...any) claims.Statement {
	return claims.Statement{Text: fmt.Sprintf(text, args...), Place: place}
}
