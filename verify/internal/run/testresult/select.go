package testresult

import "slices"

// With returns the tests that ended with a status.
func (r Report) With(status Status) []Test {
	return slices.DeleteFunc(slices.Clone(r.Tests), func(test Test) bool { return test.Status != status })
}

// IDs is the set of the tests' ids.
func IDs(tests []Test) map[string]bool {
	found := map[string]bool{}
	for _, test := range tests {
		found[test.ID()] = true
	}
	return found
}

// RanNoTest says that a runner started and found nothing to run.
func (r Report) RanNoTest() bool {
	return len(r.Runners) > 0 && len(r.Tests)+len(r.Broken) == 0 && !r.Counted
}
