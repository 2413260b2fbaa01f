package project

import (
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// Classify gives every changed file its class.
func Classify(languages lang.Set, c *change.Change, p policy.Policy, isEvidence func(path string) bool) (Files, error) {
	files := make(Files, len(c.Files))
	var open []*File // source for want of anything better, which may yet be a companion
	for i, changed := range c.Files {
		file := &files[i]
		*file = File{File: changed, Class: policy.Evidence, Language: languages.For(changed.Path), Exempt: IsExempt(p, changed.Path)}
		if !isEvidence(file.Path) {
			file.Class = Under(languages, p, file.Path)
		}
		_, chosen := chosenClass(p, file.Path)
		switch {
		case file.Status == change.Renamed && !isEvidence(file.OldPath):
			file.inherit(Under(languages, p, file.OldPath), IsExempt(p, file.OldPath))
		case file.Class == policy.Source && !chosen:
			open = append(open, file)
		}
	}
	if err := markCompanions(languages, c.Base, files, open); err != nil {
		return nil, fmt.Errorf("look for generated files: %w", err)
	}
	return files, nil
}

// inherit keeps a move from hiding what was taken away at the old name.
func (f *File) inherit(old policy.Class, exempt bool) {
	if exempt || old != policy.Source && old != policy.Test {
		return
	}
	f.Exempt = false
	if f.Class != policy.Source {
		f.Class = old
	}
}

// Under gives a file's class by the policy, or else by its name.
func Under(languages lang.Set, p policy.Policy, file string) policy.Class {
	if class, chosen := chosenClass(p, file); chosen {
		return class
	}
	return Path(languages, file)
}

// IsExempt reports whether the policy's exempt paths match a file.
func IsExempt(p policy.Policy, file string) bool {
	return slices.ContainsFunc(p.ExemptPaths, func(glob string) bool { return policy.Match(glob, file) })
}

func chosenClass(p policy.Policy, file string) (policy.Class, bool) {
	for _, rule := range slices.Backward(p.Files) {
		if policy.Match(rule.Glob, file) {
			return rule.Class, true
		}
	}
	return "", false
}
