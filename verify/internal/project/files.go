// Package project tells the part that each changed file plays.
package project

import (
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// File is a changed file with its class.
type File struct {
	change.File
	Class policy.Class
	// Exempt says that the policy's exempt.paths match it.
	Exempt bool
}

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
