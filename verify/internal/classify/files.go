// Package classify tells the part that each changed file plays.
package classify

import (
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
