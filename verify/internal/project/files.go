// Package project tells how a project is set up and tested, and the part that each changed file plays.
package project

import (
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// File is a changed file with its class.
type File struct {
	change.File
	Class policy.Class
	// Language goes by the extension, and is nil for a file in none.
	Language *lang.Language
	// Exempt says that the policy's exempt.paths match it.
	Exempt bool
}

// HasInlineTests reports whether the file is in a language whose source holds its own unit tests.
func (f File) HasInlineTests() bool { return f.Language != nil && f.Language.InlineTests }

// Files are the files of a change, by path.
type Files []File

// Of returns the files of one class.
func (files Files) Of(class policy.Class) Files {
	var found Files
	for _, file := range files {
		if file.Class == class {
			found = append(found, file)
		}
	}
	return found
}

// NeedEvidence reports whether the change holds any source or test that is not exempt.
func (files Files) NeedEvidence() bool {
	return slices.ContainsFunc(files, func(file File) bool {
		return !file.Exempt && (file.Class == policy.Source || file.Class == policy.Test)
	})
}
