package project

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// markCompanions finds, among the open files, those that only follow from other changes.
func markCompanions(languages lang.Set, base *change.Tree, files Files, open []*File) error {
	locks := expectedLocks(languages, files)
	marks := generatedMarks{base: base, rules: map[string][]attributeRule{}}
	bundles, err := builtFrom(languages, base, open)
	if err != nil {
		return err
	}
	generated := map[string]bool{}
	for _, file := range open {
		isGenerated, err := marks.cover(file.Path)
		switch {
		case err != nil:
			return err
		case locks[file.Path], file.isPackageMarker():
			file.Class = policy.Companion
		case isGenerated, bundles[file.Path]:
			generated[file.Path] = true
		}
	}
	// Generated code that changes with no source to follow from is itself the change.
	follows := slices.ContainsFunc(files, func(file File) bool {
		return file.Class == policy.Source && !file.Exempt && !generated[file.Path]
	})
	for _, file := range open {
		if follows && generated[file.Path] {
			file.Class = policy.Companion
		}
	}
	return nil
}

// expectedLocks holds the paths beside each changed manifest, and above it, where a workspace keeps its one lock file.
func expectedLocks(languages lang.Set, files Files) map[string]bool {
	locks := map[string]bool{}
	for _, file := range files.Of(policy.Source) {
		for _, language := range languages {
			for _, lock := range language.Manifests[path.Base(file.Path)] {
				for _, dir := range foldersAbove(file.Path) {
					locks[path.Join(dir, lock)] = true
				}
			}
		}
	}
	return locks
}

func (f *File) isPackageMarker() bool {
	return f.Status == change.Added && f.Language != nil && path.Base(f.Path) == f.Language.PackageMarker && !f.Binary && len(f.Added) == 0
}

// foldersAbove lists a file's folders from the root, which is "", inwards.
func foldersAbove(file string) []string {
	folders := []string{""}
	for i, c := range file {
		if c == '/' {
			folders = append(folders, file[:i+1])
		}
	}
	return folders
}

// generatedMarks reads the base alone, so that a change cannot mark its own files.
type generatedMarks struct {
	base  *change.Tree
	rules map[string][]attributeRule
}

// attributeRule is a line of .gitattributes that sets or clears linguist-generated.
type attributeRule struct {
	glob      string
	generated bool
}

const headerBytes = 1024

var generatedHeader = regexp.MustCompile(`(?im)^\W*(@generated\b|(this (file|code) (is|was|has been) |code )?` +
	`(auto-?|automatically )?generated\b.*\bdo not (edit|modify)|this file is automatically @generated|auto-generated ?/?>)`)

func (m generatedMarks) cover(file string) (bool, error) {
	for _, dir := range slices.Backward(foldersAbove(file)) {
		rules, err := m.rulesIn(dir)
		if err != nil {
			return false, err
		}
		for _, rule := range slices.Backward(rules) {
			if doublestar.MatchUnvalidated(rule.glob, file[len(dir):]) {
				return rule.generated, nil
			}
		}
	}
	content, err := m.read(file)
	return generatedHeader.Match(content[:min(len(content), headerBytes)]), err
}

func (m generatedMarks) rulesIn(dir string) ([]attributeRule, error) {
	if rules, known := m.rules[dir]; known {
		return rules, nil
	}
	content, err := m.read(dir + ".gitattributes")
	var rules []attributeRule
	for line := range strings.Lines(string(content)) {
		fields := strings.Fields(line)
		if len(fields) < 2 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		glob := "**/" + fields[0]
		if strings.Contains(fields[0], "/") {
			glob = strings.TrimPrefix(fields[0], "/")
		}
		for _, attribute := range fields[1:] {
			if name, value, _ := strings.Cut(attribute, "="); strings.TrimLeft(name, "-!") == "linguist-generated" {
				rules = append(rules, attributeRule{glob, name == "linguist-generated" && value != "false"})
			}
		}
	}
	m.rules[dir] = rules
	return rules, err
}

func (m generatedMarks) read(file string) ([]byte, error) {
	content, err := m.base.ReadIfFile(file)
	return bytes.TrimPrefix(content, []byte("\ufeff")), err
}
