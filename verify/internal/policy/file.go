package policy

import (
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
)

// Path is the policy's usual name.
const Path = ".github/proofmark.yml"

// IsPath reports whether a path is one of the policy's names: with either ending of YAML, in any letter case.
func IsPath(file string) bool {
	return strings.EqualFold(file, Path) || strings.EqualFold(file, ".github/proofmark.yaml")
}

// File is whatever has one of the policy's names in a commit.
type File struct {
	change.Entry
	tree *change.Tree
}

// Find lists a commit's policy files. More than one is a fault, which Read reports.
func Find(tree *change.Tree) ([]File, error) {
	folders, err := tree.Children("")
	if err != nil {
		return nil, err
	}
	var files []File
	for _, folder := range folders {
		if !strings.EqualFold(folder.Path, path.Dir(Path)) {
			continue
		}
		entries, err := tree.Children(folder.Path)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if IsPath(entry.Path) {
				files = append(files, File{entry, tree})
			}
		}
	}
	return files, nil
}

// BrokenError is a fault of the policy itself, which an edit can mend. Line is 0 for the file as a whole.
type BrokenError struct {
	Path  string
	Line  int
	Cause string
}

func (e *BrokenError) Error() string {
	if e.Line == 0 {
		return e.Cause
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Cause)
}

// Read returns the policy that the files make, which for none is the default. An error that is no *BrokenError is the
// repository's.
func Read(files []File, ruleIDs []string) (Policy, error) {
	if len(files) == 0 {
		return Default(), nil
	}
	file := files[len(files)-1]
	if len(files) > 1 {
		return Policy{}, &BrokenError{Path: file.Path, Cause: Rivals(files[0].Path, file.Path).Error()}
	}
	data, err := file.tree.Read(file.Path)
	switch {
	case errors.Is(err, change.ErrNotFile):
		return Policy{}, &BrokenError{Path: file.Path, Cause: "it is a link or a folder, not a regular file"}
	case errors.Is(err, change.ErrTooLarge):
		return Policy{}, &BrokenError{Path: file.Path, Cause: fmt.Sprintf("it is larger than the limit of %d KiB", MaxSize>>10)}
	case err != nil:
		return Policy{}, err
	}
	p, err := Parse(data, ruleIDs)
	if err != nil {
		return Policy{}, located(file.Path, err)
	}
	return p, nil
}

// Rivals returns the error for a repository that has two policy files.
func Rivals(one, other string) error {
	return fmt.Errorf("%q and %q are both there, and only one can be the policy; remove the other", one, other)
}

// located takes the line from an error's text, since the YAML parser gives it in no other form.
func located(file string, err error) *BrokenError {
	place, cause, _ := strings.Cut(err.Error(), ": ")
	if line, notNumber := strconv.Atoi(strings.TrimPrefix(place, "line ")); notNumber == nil {
		return &BrokenError{file, line, cause}
	}
	return &BrokenError{Path: file, Cause: err.Error()}
}
