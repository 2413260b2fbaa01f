package project

import (
	"cmp"
	"regexp"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
)

// plainImage has a shell, git, make and a C compiler, for projects with no known manifest.
const plainImage = "buildpack-deps:stable"

var makeTestTarget = regexp.MustCompile(`(?m)^([\w./-]+[ \t]+)*test([ \t]+[\w./-]+)*[ \t]*::?([^=:]|$)`)

// Detect reads the manifests at a tree's root. Of several toolchains, the first that has tests is the project's.
func Detect(languages lang.Set, tree *change.Tree) (lang.Toolchain, error) {
	root := Top(languages, tree)
	var found lang.Toolchain
	for _, language := range languages {
		if language.Detect == nil {
			continue
		}
		if next := language.Detect(root); found.Name == "" || (found.Suite == "" && next.Suite != "") {
			found = next
		}
	}
	found.Image = cmp.Or(found.Image, plainImage)
	if makeTestTarget.MatchString(root.Text("GNUmakefile", "makefile", "Makefile")) {
		found.Suite, found.Guessed = "make test", false
	}
	return found, root.Err()
}
