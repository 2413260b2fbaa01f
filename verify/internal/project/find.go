package project

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// Project is a folder that is set up as one: a workspace with its members, or a project that stands alone.
type Project struct {
	// Dir is "." for the repository's top.
	Dir string
	// Language is nil where no manifest or test file names one.
	Language *lang.Language
	lang.Toolchain
	// Habit is the language's own suite, where a Makefile's target has taken its place.
	Habit string
}

// plainImage has a shell, git, make and a C compiler, for projects with no known manifest.
const plainImage = "buildpack-deps:stable"

const makeTest = "make test"

var makeTestTarget = regexp.MustCompile(`(?m)^([\w./-]+[ \t]+)*test([ \t]+[\w./-]+)*[ \t]*::?([^=:]|$)`)

func hasTestTarget(dir lang.Folder) bool {
	return makeTestTarget.MatchString(dir.Text("GNUmakefile", "makefile", "Makefile"))
}

// Find lists a tree's projects, the outer ones first. There is always one at the top, and one for each extra folder. Of
// several in one folder, the first is the first that has tests.
func Find(top Folder, extra ...string) ([]*Project, error) {
	byDir := map[string][]*Project{}
	for _, language := range top.languages {
		for _, p := range findIn(top, language) {
			byDir[p.Dir] = append(byDir[p.Dir], p)
		}
	}
	var all []*Project
	for _, dir := range outerFirst(slices.Concat([]string{"."}, extra, slices.Collect(maps.Keys(byDir)))) {
		here := byDir[dir]
		if len(here) == 0 && slices.ContainsFunc(all, func(p *Project) bool { return p.member(dir) != nil }) {
			continue
		} else if len(here) == 0 {
			here = []*Project{{Dir: dir, Toolchain: lang.Toolchain{Image: plainImage}}}
		}
		if i := slices.IndexFunc(here, (*Project).HasTests); i > 0 {
			here[0], here[i] = here[i], here[0]
		}
		here[0].preferTargets(top.sub(dir))
		all = append(all, here...)
	}
	return all, top.Err()
}

func outerFirst(dirs []string) []string {
	depth := func(dir string) int { return strings.Count(prefixOf(dir), "/") }
	slices.SortFunc(dirs, func(a, b string) int { return cmp.Or(depth(a)-depth(b), strings.Compare(a, b)) })
	return slices.Compact(dirs)
}

// findIn goes by manifests, and then by the test files that none of those is above.
func findIn(top Folder, language *lang.Language) (found []*Project) {
	if language.Detect == nil {
		return nil
	}
	var marked, tests []string
	declared := map[string]bool{}
	for _, file := range top.files() {
		switch dir, name := path.Dir(file), path.Base(file); {
		case language.Marks.MatchString(name):
			_, isManifest := language.Manifests[name]
			marked, declared[dir] = append(marked, dir), declared[dir] || isManifest
		case language.Home != nil && slices.Contains(language.Extensions, path.Ext(name)):
			tests = append(tests, file)
		}
	}
	taken := map[string]bool{}
	add := func(dir string) {
		if taken[dir] {
			return
		}
		p := &Project{Dir: dir, Language: language, Toolchain: language.Detect(top.sub(dir))}
		// Inside a project of its own language, a folder is one more only if it has tests that it runs by itself.
		isPart := isBelowAny(taken, dir) && (!p.HasTests() || !declared[dir] && Path(top.languages, dir+"/a") == policy.Test)
		if p.Name == "" || isPart {
			return
		}
		found, taken[dir] = append(found, p), true
		for _, member := range p.Members {
			taken[path.Join(dir, member.Dir)] = true
		}
	}
	for _, dir := range outerFirst(marked) {
		add(dir)
	}
	var homes []string
	for _, test := range tests {
		if home := language.Home(test); home != "" && !isBelowAny(taken, test) {
			homes = append(homes, abovePackages(top, language, home))
		}
	}
	for _, dir := range outerFirst(homes) {
		if !isBelowAny(taken, dir) {
			add(dir)
		}
	}
	return found
}

func isBelowAny(dirs map[string]bool, name string) bool {
	for name != "." {
		if name = path.Dir(name); dirs[name] {
			return true
		}
	}
	return false
}

// abovePackages is the folder from which a package's modules are imported.
func abovePackages(top Folder, language *lang.Language, dir string) string {
	for dir != "." && language.PackageMarker != "" && top.Has(path.Join(dir, language.PackageMarker)) {
		dir = path.Dir(dir)
	}
	return dir
}

// preferTargets lets a Makefile say how the tests are run.
func (p *Project) preferTargets(dir Folder) {
	if hasTestTarget(dir) {
		p.Habit, p.Suite, p.Guessed = p.Suite, makeTest, false
	}
	for i, member := range p.Members {
		if member.Dir != "." && member.Suite != "" && hasTestTarget(dir.sub(member.Dir)) {
			p.Members[i].Suite, p.Members[i].Guessed = makeTest, false
		}
	}
}

// HasTests says whether it or one of its members has a suite.
func (p *Project) HasTests() bool {
	return p.Suite != "" || slices.ContainsFunc(p.Members, func(m lang.Member) bool { return m.Suite != "" })
}

// member finds one by its path from the repository's top.
func (p *Project) member(dir string) *lang.Member {
	if i := slices.IndexFunc(p.Members, func(m lang.Member) bool { return path.Join(p.Dir, m.Dir) == dir }); i >= 0 {
		return &p.Members[i]
	}
	return nil
}
