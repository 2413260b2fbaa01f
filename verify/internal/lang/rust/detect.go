package rust

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var projects = lang.Projects{Marks: regexp.MustCompile(`^Cargo\.toml$`), Detect: detect, Programs: regexp.MustCompile(`^(cargo|rustc|rustfmt)$`)}

var rustChannel = regexp.MustCompile(`(?m)^(?:\s*channel\s*=\s*["'])?(1\.\d+)`)

// dependencyTables hold, by a crate's name, its version or a table that says more.
type dependencyTables struct {
	Dependencies map[string]any
	Dev          map[string]any `toml:"dev-dependencies"`
	Build        map[string]any `toml:"build-dependencies"`
}

type manifest struct {
	dependencyTables
	Package   struct{ Name string }
	Target    map[string]dependencyTables
	Workspace *struct {
		dependencyTables
		Members, Exclude []string
	}
}

// readManifest keeps what a broken manifest does yield. That is still the best guess, and cargo will name the fault.
func readManifest(p lang.Folder) (m manifest) {
	_ = toml.Unmarshal([]byte(p.Text("Cargo.toml")), &m)
	return m
}

func detect(p lang.Folder) lang.Toolchain {
	if p.Text("Cargo.toml") == "" {
		return lang.Toolchain{}
	}
	found := lang.Toolchain{
		Name:     "Rust",
		Image:    "rust:" + cmp.Or(lang.Capture(rustChannel, lang.Pinned(p, "rust", "rust-toolchain.toml", "rust-toolchain")), "1"),
		Commands: commands(""),
	}
	top := readManifest(p)
	if top.Workspace == nil {
		found.Needs = top.needs(".", nil)
		return found
	}
	found.Commands, found.Members = commands(" --workspace"), membersOf(p, top)
	found.For = func(chosen []lang.Member) lang.Commands {
		packages := ""
		for _, member := range chosen {
			packages += " -p " + lang.Quote(member.Name)
		}
		return commands(packages)
	}
	return found
}

// commands build the dependencies in set-up, so that no later command does. Code that does not compile is the suite's to report.
func commands(packages string) lang.Commands {
	build := "cargo test --no-run" + packages
	return lang.Commands{
		// The official image has rustup's minimal profile.
		ImageSetup: []string{"rustup component add clippy rustfmt || true"},
		Setup:      []string{"cargo fetch", build + " || true"},
		Suite:      "cargo test --no-fail-fast" + packages, Guessed: true, Build: build,
	}
}

// membersOf includes the crates below the workspace that a member names by path, as cargo does.
func membersOf(p lang.Folder, top manifest) (members []lang.Member) {
	queue := []string{"."}
	for _, pattern := range top.Workspace.Members {
		for _, file := range p.Glob(path.Join(pattern, "Cargo.toml")) {
			queue = append(queue, path.Dir(file))
		}
	}
	seen := map[string]bool{}
	for _, dir := range top.Workspace.Exclude {
		seen[path.Clean(dir)] = true
	}
	for ; len(queue) > 0; queue = queue[1:] {
		dir := queue[0]
		if seen[dir] || !fs.ValidPath(dir) {
			continue
		}
		seen[dir] = true
		if crate := readManifest(p.Sub(dir)); crate.Package.Name != "" {
			member := lang.Member{Dir: dir, Name: crate.Package.Name, Needs: crate.needs(dir, top.Workspace.Dependencies)}
			members, queue = append(members, member), append(queue, member.Needs...)
		}
	}
	return members
}

// needs are the folders of a crate's dependencies by path. shared are those that it may take from its workspace.
func (m manifest) needs(dir string, shared map[string]any) (dirs []string) {
	pathOf := func(dependency any) string {
		table, _ := dependency.(map[string]any)
		text, _ := table["path"].(string)
		return text
	}
	for _, tables := range append(slices.Collect(maps.Values(m.Target)), m.dependencyTables) {
		for _, table := range []map[string]any{tables.Dependencies, tables.Dev, tables.Build} {
			for name, dependency := range table {
				if own := pathOf(dependency); own != "" {
					dirs = append(dirs, path.Join(dir, own))
				} else if inherited := pathOf(shared[name]); inherited != "" {
					dirs = append(dirs, path.Clean(inherited))
				}
			}
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}
