package javascript

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var projects = lang.Projects{
	Marks: regexp.MustCompile(`^(package\.json|pnpm-workspace\.yaml)$`), Home: home, Detect: detect,
	Programs: regexp.MustCompile(`^(node|npm|npx|pnpm|yarn|bunx?|tsc|tsx|jest|vitest|mocha|eslint|prettier|playwright)$`),
}

type packageJSON struct {
	Name           string
	Scripts        map[string]string
	Engines        struct{ Node string }
	PackageManager string
	// Workspaces is a list, or an object that holds one.
	Workspaces json.RawMessage
	// These say where the package's code is, each as a path or as an object of paths.
	Main, Module, Exports, Bin json.RawMessage

	Dependencies, DevDependencies, PeerDependencies, OptionalDependencies map[string]string
}

// readManifest keeps what a broken manifest does yield. That is still the best guess, and the package manager will name the fault.
func readManifest(p lang.Folder) (manifest packageJSON) {
	_ = json.Unmarshal([]byte(p.Text("package.json")), &manifest)
	return manifest
}

func (m packageJSON) allDependencies() map[string]string {
	all := map[string]string{}
	for _, table := range []map[string]string{m.PeerDependencies, m.OptionalDependencies, m.DevDependencies, m.Dependencies} {
		maps.Copy(all, table)
	}
	return all
}

// nodeTests are the files that `node --test` finds by their names.
const nodeTests = "**/{*.test,*_test,*-test}.{js,mjs,cjs}"

var plainTestFile = regexp.MustCompile(`^(?:(.*)/)?tests?/.*\.[cm]?js$|^(?:(.*)/)?[^/]*[._-]test\.[cm]?js$`)

func home(test string) string {
	if match := plainTestFile.FindStringSubmatch(test); match != nil {
		return cmp.Or(match[1], match[2], ".")
	}
	return ""
}

func detect(p lang.Folder) lang.Toolchain {
	manifest := readManifest(p)
	found := lang.Toolchain{Name: "Node", Image: "node:" + nodeVersion(p, manifest)}
	tool := managerOf(p, manifest)
	if members := workspaceMembers(p, manifest); len(members) > 0 {
		return withWorkspace(found, p, tool, members)
	}
	found.Setup = slices.Concat(outerInstall(p), tool.installs(manifest))
	for _, dir := range manifest.linked(".") {
		linked := readManifest(p.Sub(dir))
		found.Needs = append(found.Needs, dir)
		for _, install := range managerOf(p.Sub(dir), linked).installs(linked) {
			found.Setup = append(found.Setup, "cd "+lang.Quote(dir)+" && "+install)
		}
	}
	if isBuilt(p, manifest) && manifest.Scripts["prepare"] != "" {
		found.Rebuild = []string{tool.name + " run build"}
	}
	found.Suite, found.Guessed = tool.suite(p, manifest)
	return found
}

// outerInstall serves a package with no lock file of its own, which may use what a package above it installs.
func outerInstall(p lang.Folder) []string {
	if p.Has(source.Manifests["package.json"]...) {
		return nil
	}
	for up := ".."; p.Has(up); up = path.Join(up, "..") {
		outer := p.Sub(up)
		if installs := managerOf(outer, readManifest(outer)).installs(readManifest(outer)); len(installs) > 0 {
			return []string{"cd " + up + " && " + installs[0]}
		}
	}
	return nil
}

// linked are the folders that a package in dir depends on by their paths.
func (m packageJSON) linked(dir string) (dirs []string) {
	for _, version := range m.allDependencies() {
		if kind, target, _ := strings.Cut(version, ":"); (kind == "file" || kind == "link" || kind == "portal") && path.Ext(target) != ".tgz" {
			dirs = append(dirs, path.Join(dir, target))
		}
	}
	slices.Sort(dirs)
	return dirs
}

var entryPath = regexp.MustCompile(`"([^"*]+\.[cm]?js)"`)

// isBuilt says whether a package's build script makes the code that others load.
func isBuilt(p lang.Folder, m packageJSON) bool {
	entries := entryPath.FindAllSubmatch(slices.Concat(m.Main, m.Module, m.Exports, m.Bin), -1)
	return m.Scripts["build"] != "" && slices.ContainsFunc(entries, func(entry [][]byte) bool { return !p.Has(string(entry[1])) })
}

var (
	nodePinned = regexp.MustCompile(`^\s*v?(\d+)`)
	// nodeReleases are those with long-term support, and one that stands for all that are yet to come.
	nodeReleases = strings.Fields("10 12 14 16 18 20 22 24 26 28 30 99")
)

// nodeVersion takes the newest that a range allows or, of an open one, the oldest. A floor below 20 says what users may
// have, not what the tests need.
func nodeVersion(p lang.Folder, manifest packageJSON) string {
	if pinned := lang.Capture(nodePinned, lang.Pinned(p, "nodejs", ".nvmrc", ".node-version")); pinned != "" {
		return pinned
	}
	switch allowed := lang.Allowed(manifest.Engines.Node, nodeReleases); {
	case len(allowed) == 0:
		return cmp.Or(lang.Capture(nodePinned, strings.TrimLeft(manifest.Engines.Node, "^~")), "lts")
	case !slices.Contains(allowed, "99"):
		return allowed[len(allowed)-1]
	case allowed[0] >= "20" && allowed[0] != "99":
		return allowed[0]
	}
	return "lts"
}
