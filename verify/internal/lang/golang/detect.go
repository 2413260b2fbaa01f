package golang

import (
	"cmp"
	"go/parser"
	"go/token"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var projects = lang.Projects{
	Marks: regexp.MustCompile(`^go\.(mod|work)$`), Detect: detect,
	Programs: regexp.MustCompile(`^(go|gofmt|goimports|golangci-lint|staticcheck|govulncheck|gotestsum|ginkgo)$`),
}

var (
	goToolchainLine = regexp.MustCompile(`(?m)^toolchain\s+go(1\.\d+)`)
	// Images for versions before 1.21 have an outdated git and no toolchain switching; any later Go builds such a module.
	goLine = regexp.MustCompile(`(?m)^go\s+(1\.(?:2[1-9]|[3-9]\d))`)
)

const testAll = "go test ./..."

func detect(p lang.Folder) lang.Toolchain {
	manifest := p.Text("go.work", "go.mod")
	if manifest == "" || holdsNoGo(p) {
		return lang.Toolchain{}
	}
	found := lang.Toolchain{
		Name:  "Go",
		Image: "golang:" + cmp.Or(lang.Capture(goToolchainLine, manifest), lang.Capture(goLine, manifest), "1"),
	}
	if work, err := modfile.ParseWork("go.work", []byte(p.Text("go.work")), nil); err == nil && len(work.Use) > 0 {
		return withWorkspace(found, p, work)
	}
	// A module that a workspace above it does not use cannot be built inside that workspace.
	alone := ""
	if p.Nearest("go.work") != "" {
		alone = "GOWORK=off "
	}
	found.Commands = lang.Commands{Suite: alone + testAll, Guessed: true, Build: alone + "go build -o /dev/null ./..."}
	if hasDownloads(p) {
		found.Setup = []string{alone + "go mod download"}
	}
	found.Needs = replacements(p)
	return found
}

// holdsNoGo is true of a Hugo site, whose go.mod is for its theme. Among samples, Glob sees not even that file.
func holdsNoGo(p lang.Folder) bool {
	return !p.Has("go.work") && len(p.Glob("go.mod")) > 0 && len(p.Glob("**/*.go")) == 0
}

func hasDownloads(p lang.Folder) bool {
	return p.Text("go.sum", "go.work.sum") != "" && !p.Has("vendor/modules.txt")
}

// replacements are the folders that a module's go.mod puts in the place of other modules.
func replacements(p lang.Folder) (dirs []string) {
	if module, err := modfile.Parse("go.mod", []byte(p.Text("go.mod")), nil); err == nil {
		for _, replace := range module.Replace {
			if modfile.IsDirectoryPath(replace.New.Path) {
				dirs = append(dirs, replace.New.Path)
			}
		}
	}
	return dirs
}

func withWorkspace(found lang.Toolchain, p lang.Folder, work *modfile.WorkFile) lang.Toolchain {
	var setup []string
	dirs := map[string]string{}
	for _, use := range work.Use {
		member := lang.Member{Dir: path.Clean(use.Path), Suite: testAll, Guessed: true}
		if member.Name = modfile.ModulePath([]byte(p.Sub(member.Dir).Text("go.mod"))); member.Name == "" {
			continue
		}
		if hasDownloads(p.Sub(member.Dir)) && !p.Has("vendor/modules.txt") {
			setup = []string{"go mod download"}
		}
		found.Members, dirs[member.Name] = append(found.Members, member), member.Dir
	}
	for i, member := range found.Members {
		found.Members[i].Needs = imported(p.Sub(member.Dir), dirs)
	}
	found.For = func(chosen []lang.Member) lang.Commands {
		build := "go build -o /dev/null"
		for _, member := range chosen {
			build += " " + lang.Quote(member.Name+"/...")
		}
		return lang.Commands{Setup: setup, Build: build}
	}
	found.Commands = found.For(found.Members)
	return found
}

// imported gives the folders of the modules that a module's code imports. In a workspace its go.mod need not name them.
func imported(module lang.Folder, dirs map[string]string) []string {
	needs := map[string]bool{}
	for _, file := range module.Glob("**/*.go") {
		tree, _ := parser.ParseFile(token.NewFileSet(), "", module.Text(file), parser.ImportsOnly)
		for _, spec := range tree.Imports {
			name := strings.Trim(spec.Path.Value, "\"`")
			for dirs[name] == "" && name != path.Dir(name) {
				name = path.Dir(name)
			}
			needs[dirs[name]] = true
		}
	}
	delete(needs, "")
	return slices.Sorted(maps.Keys(needs))
}
