// Package setup works out the files that put Proofmark to work in a repository, and writes them.
// It only ever creates a file or adds to one.
package setup

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify"
)

// Setup is what a repository lacks.
type Setup struct {
	survey verify.Survey
	tree   workTree
	ci     carried
	edits  []edit
	// hasWorkflow says that the repository has the gate's, or gets it.
	hasWorkflow bool
	agents      []agent
}

// edit is what becomes of one file. With nothing added and no reason to be left, the file is as it should be.
type edit struct {
	file
	added string
	// merged is the whole new text, where what is added does not go at the end.
	merged string
	// left says why the file stays as it is, although that is not what would be written.
	left string
}

// Prepare decides on every file and writes none. With the zero action there is no new workflow. hooks are among Agents.
func Prepare(survey verify.Survey, action Action, hooks ...string) (Setup, error) {
	s := Setup{survey: survey, tree: workTree(survey.Root)}
	s.ci = s.readCI()
	if existing := s.findWorkflow(); existing.exists || action.uses != "" {
		workflow, err := s.workflow(existing, action)
		if err != nil {
			return s, err
		}
		s.edits, s.hasWorkflow = []edit{workflow}, true
	}
	policy, err := s.policy()
	s.edits = slices.Concat(s.edits, []edit{policy}, s.instructions())
	for _, name := range slices.Compact(slices.Sorted(slices.Values(hooks))) {
		a, known := agents[name]
		if !known {
			return s, fmt.Errorf("%w %q; choose among %s", ErrNoAgent, name, strings.Join(Agents(), ", "))
		}
		s.edits, s.agents = append(s.edits, s.hook(a)), append(s.agents, a)
	}
	return s, err
}

// ErrNoAgent says that a hook was asked for that Proofmark does not have.
var ErrNoAgent = errors.New("there is no hook for")

// Write makes the changes. Each file is replaced whole or not at all, so after a failure it is safe to start again.
func (s Setup) Write() error {
	for _, e := range s.edits {
		if e.added == "" {
			continue
		}
		if err := s.tree.write(e.file, cmp.Or(e.merged, e.text+e.added)); err != nil {
			return fmt.Errorf("cannot write %s: %w", e.name, err)
		}
	}
	return nil
}

// whole plans a file that Proofmark writes in full. One that exists with other text is left as it is.
func whole(f file, want, remedy string) edit {
	switch {
	case f.fault != nil:
		return edit{file: f, left: f.fault.Error()}
	case !f.exists:
		return edit{file: f, added: want}
	case strings.TrimSpace(strings.Replace(f.plain(), "\nmode: enforce\n", "\nmode: report\n", 1)) != strings.TrimSpace(want):
		return edit{file: f, left: "it differs from what init writes; " + remedy}
	}
	return edit{file: f}
}
