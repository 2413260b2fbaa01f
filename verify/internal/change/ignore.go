package change

import (
	"errors"
	"path"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// Ignores reads a tree's .gitignore files as they are needed.
type Ignores struct {
	tree   *Tree
	byFile map[string][]gitignore.Pattern
}

// Ignores tells which paths git would ignore in a checkout of the tree.
func (t *Tree) Ignores() Ignores {
	return Ignores{t, map[string][]gitignore.Pattern{}}
}

// Source names the .gitignore that has the last word on a path, if that word is to ignore it. A folder ends in a slash.
func (i Ignores) Source(file string) (source string, err error) {
	parts := strings.Split(path.Clean(file), "/")
	for depth := range parts {
		folder, err := i.tree.Entry(path.Join(parts[:depth]...))
		if err != nil || folder.Kind != Folder {
			return source, err
		}
		rules := path.Join(folder.Path, ".gitignore")
		patterns, err := i.patternsOf(rules, parts[:depth])
		if err != nil {
			return "", err
		}
		for _, pattern := range patterns {
			switch pattern.Match(parts, strings.HasSuffix(file, "/")) {
			case gitignore.Exclude:
				source = rules
			case gitignore.Include:
				source = ""
			case gitignore.NoMatch:
			}
		}
	}
	return source, nil
}

func (i Ignores) patternsOf(rules string, folders []string) ([]gitignore.Pattern, error) {
	if patterns, known := i.byFile[rules]; known {
		return patterns, nil
	}
	entry, err := i.tree.Entry(rules)
	if err != nil || !entry.IsFile() {
		return nil, err
	}
	data, err := i.tree.repo.Blob(entry)
	if err != nil && !errors.Is(err, ErrTooLarge) {
		return nil, err
	}
	var patterns []gitignore.Pattern
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			patterns = append(patterns, gitignore.ParsePattern(line, folders))
		}
	}
	i.byFile[rules] = patterns
	return patterns, nil
}
