package javascript

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

// workspaceMembers are the folders of the packages that npm, Yarn, Bun or pnpm installs together.
func workspaceMembers(p lang.Folder, manifest packageJSON) (dirs []string) {
	var listed struct{ Packages []string }
	// Only one of these forms is there, and a broken one is the package manager's to name.
	_ = json.Unmarshal(manifest.Workspaces, &listed)
	_ = json.Unmarshal(manifest.Workspaces, &listed.Packages)
	_ = yaml.Unmarshal([]byte(p.Text("pnpm-workspace.yaml")), &listed)
	for _, pattern := range listed.Packages {
		if !strings.HasPrefix(pattern, "!") {
			for _, file := range p.Glob(path.Join(pattern, "package.json")) {
				dirs = append(dirs, path.Dir(file))
			}
		}
	}
	slices.Sort(dirs)
	return slices.DeleteFunc(slices.Compact(dirs), func(dir string) bool {
		return dir == "." || slices.ContainsFunc(listed.Packages, func(pattern string) bool {
			return strings.HasPrefix(pattern, "!") && doublestar.MatchUnvalidated(path.Clean(pattern[1:]), dir)
		})
	})
}

// startsMembers is a script that only has each member run its own.
var startsMembers = regexp.MustCompile(`\b(turbo|lerna|nx|workspaces?)\b|\b(p?npm|yarn|bun)\b[^&;|]* (-r|--recursive|--?ws|-w|--filter|-F)\b`)

// workspace is packages by their folders, with the top as ".".
type workspace struct {
	top       lang.Folder
	tool      manager
	manifests map[string]packageJSON
	needs     map[string][]string
	// suite is the top's, for the members that have none.
	suite   string
	guessed bool
}

func withWorkspace(found lang.Toolchain, p lang.Folder, tool manager, dirs []string) lang.Toolchain {
	w := workspace{top: p, tool: tool, manifests: map[string]packageJSON{".": readManifest(p)}, needs: map[string][]string{}}
	if top := w.manifests["."]; !startsMembers.MatchString(top.Scripts["test"]) {
		if w.suite, w.guessed = tool.suite(p, top); w.suite != "" {
			dirs = append([]string{"."}, dirs...)
		}
	}
	byName := map[string]string{}
	for _, dir := range dirs {
		w.manifests[dir] = readManifest(p.Sub(dir))
		byName[w.manifests[dir].Name] = dir
	}
	for _, dir := range dirs {
		manifest := w.manifests[dir]
		member := lang.Member{Dir: dir, Name: manifest.Name, Needs: manifest.linked(dir)}
		for _, name := range slices.Sorted(maps.Keys(manifest.allDependencies())) {
			if other, inside := byName[name]; inside {
				member.Needs = append(member.Needs, other)
			}
		}
		// A runner that the top starts has the top's settings, which a guess would lack.
		if suite, guessed := tool.suite(p.Sub(dir), manifest); !guessed || w.suite == "" || dir == "." {
			member.Suite, member.Guessed = suite, guessed
		}
		found.Members, w.needs[dir] = append(found.Members, member), member.Needs
	}
	found.For, found.Commands = w.commands, w.commands(found.Members)
	return found
}

// commands build the packages that the chosen ones load, each after those that it needs.
func (w workspace) commands(chosen []lang.Member) lang.Commands {
	c := lang.Commands{Setup: []string{w.tool.install}}
	seen := map[string]bool{}
	var build func(dirs []string)
	build = func(dirs []string) {
		for _, dir := range dirs {
			if seen[dir] {
				continue
			}
			seen[dir] = true
			if build(w.needs[dir]); isBuilt(w.top.Sub(dir), w.manifests[dir]) {
				c.Rebuild = append(c.Rebuild, "cd "+lang.Quote("./"+dir)+" && "+w.tool.name+" run build")
			}
		}
	}
	for _, member := range chosen {
		if build(member.Needs); member.Suite == "" {
			c.Suite, c.Guessed = w.suite, w.guessed
		}
	}
	c.Setup = append(c.Setup, c.Rebuild...)
	return c
}
