// Package toolchain works out from a tree's files how a project is set up and tested, and in which image.
package toolchain

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// Toolchain is what a project needs when its policy says nothing.
type Toolchain struct {
	// Name is Go, Rust, Python or Node, and empty when no manifest is known.
	Name  string
	Image string
	Setup []string
	// Suite runs every test, and is empty when there is nothing to suggest one.
	Suite string
	// Guessed says that Suite is the toolchain's habit rather than the project's own target or script.
	Guessed bool
}

// plainImage has a shell, git, make and a C compiler, for projects with no known manifest.
const plainImage = "buildpack-deps:stable"

// Detect reads the manifests at a tree's root. Of several toolchains, the first that has tests is the project's;
// Node comes last, since package.json often holds only tools for another language's project.
func Detect(tree *change.Tree) (Toolchain, error) {
	p := &project{tree: tree}
	var found Toolchain
	for _, detect := range []func(*project) Toolchain{golang, rust, python, node} {
		if next := detect(p); found.Name == "" || (found.Suite == "" && next.Suite != "") {
			found = next
		}
	}
	found.Image = cmp.Or(found.Image, plainImage)
	if makeTestTarget.MatchString(p.first("GNUmakefile", "makefile", "Makefile")) {
		found.Suite, found.Guessed = "make test", false
	}
	return found, p.err
}

var makeTestTarget = regexp.MustCompile(`(?m)^([\w./-]+[ \t]+)*test([ \t]+[\w./-]+)*[ \t]*::?([^=:]|$)`)

// project reads a tree's files and keeps the first failure, so that detectors need not.
type project struct {
	tree *change.Tree
	err  error
}

func (p *project) has(paths ...string) bool {
	for _, path := range paths {
		entry, err := p.tree.Entry(path)
		p.err = cmp.Or(p.err, err)
		if entry.Kind != change.Absent {
			return true
		}
	}
	return false
}

// first returns the text of the first of the files that has any.
func (p *project) first(paths ...string) string {
	for _, path := range paths {
		data, err := p.tree.ReadIfFile(path)
		p.err = cmp.Or(p.err, err)
		if len(data) > 0 {
			return markdown.Text(data)
		}
	}
	return ""
}

// pinned is a tool's version in its own version file or in .tool-versions.
func (p *project) pinned(tool string, files ...string) string {
	if text := p.first(files...); text != "" {
		return text
	}
	for line := range strings.Lines(p.first(".tool-versions")) {
		if version, found := strings.CutPrefix(line, tool+" "); found {
			return version
		}
	}
	return ""
}

// capture returns the pattern's first group, or "".
func capture(pattern *regexp.Regexp, text string) string {
	if match := pattern.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}
