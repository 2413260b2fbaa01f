package pantheon

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// maxBraces bounds the lists in a pattern, each of which multiplies the cost of a match. Past it, any ending matches.
const maxBraces = 2

// covering tells the paths that a file list names, by themselves, by folder or by pattern.
func covering(files []claims.PlannedFile) func(string) bool {
	exact := map[string]bool{}
	var patterns []string
	for _, file := range files {
		exact[file.Path] = true
		switch fixed, _, _ := strings.Cut(file.Path, "{"); {
		case !isPattern(file.Path):
		case strings.Count(file.Path, "{") > maxBraces:
			patterns = append(patterns, fixed+"*", fixed+"*/**")
		case strings.HasSuffix(file.Path, "/"):
			patterns = append(patterns, file.Path+"**")
		default:
			patterns = append(patterns, file.Path)
		}
	}
	return func(file string) bool {
		for i := range len(file) {
			if file[i] == '/' && exact[file[:i+1]] {
				return true
			}
		}
		return exact[file] || exact[file+"/"] ||
			slices.ContainsFunc(patterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, file) })
	}
}

func isPattern(file string) bool { return strings.ContainsAny(file, "*{") }

// filesUnder reads every file list that has one of the labels.
func filesUnder(node *markdown.Node, labels markdown.Vocabulary) []claims.PlannedFile {
	var files []claims.PlannedFile
	node.Walk(func(child *markdown.Node) bool {
		isList := labels.Is(markdown.Outside(child.Label))
		if isList {
			files = append(files, plan.Files(child)...)
		}
		return !isList
	})
	return files
}
