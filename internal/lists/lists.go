// Package lists has what the package slices lacks.
package lists

import "slices"

// Union is a new list of these, followed by all of those that are not among them. Neither list loses its own repeats.
func Union[T comparable](these, those []T) []T {
	return slices.Concat(these, slices.DeleteFunc(slices.Clone(those), func(item T) bool { return slices.Contains(these, item) }))
}
