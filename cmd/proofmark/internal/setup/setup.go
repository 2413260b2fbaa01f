// Package setup works out the files that put Proofmark to work in a repository, and writes them.
// It only ever creates a file or adds to the end of one.
package setup

import (
	"fmt"
	"strings"

	"github.com/proofmark/proofmark/verify"
)

// Setup is what a repository lacks.
type Setup struct {
	survey verify.Survey
	tree   workTree
	edits  []edit
}

// edit is what becomes of one file. With nothing added and no reason to be left, the file is as it should be.
type edit struct {
	file
	added string
	// left says why the file stays as it is, although that is not what would be written.
	left string
}

// Prepare decides on every file and writes none. The action may be zero if the repository has its workflow already;
// otherwise the error is ErrNoAction.
func Prepare(survey verify.Survey, action Action) (Setup, error) {
	s := Setup{survey: survey, tree: workTree(survey.Root)}
	workflow, err := s.workflow(action)
	if err != nil {
		return s, err
	}
	policy, err := s.policy()
	s.edits = append([]edit{workflow, policy}, s.instructions()...)
	return s, err
}

// Write makes the changes. Each file is replaced whole or not at all, so after a failure it is safe to start again.
func (s Setup) Write() error {
	for _, e := range s.edits {
		if e.added == "" {
			continue
		}
		if err := s.tree.write(e.file, e.text+e.added); err != nil {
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
	case strings.TrimSpace(f.plain()) != strings.TrimSpace(want):
		return edit{file: f, left: "it differs from what init writes; " + remedy}
	}
	return edit{file: f}
}
