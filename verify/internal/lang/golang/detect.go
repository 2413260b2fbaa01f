package golang

import (
	"cmp"
	"regexp"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var (
	goToolchainLine = regexp.MustCompile(`(?m)^toolchain\s+go(1\.\d+)`)
	// Images for versions before 1.21 have an outdated git and no toolchain switching; any later Go builds such a module.
	goLine = regexp.MustCompile(`(?m)^go\s+(1\.(?:2[1-9]|[3-9]\d))`)
)

var projects = lang.Projects{Detect: detect}

func detect(p lang.Folder) lang.Toolchain {
	manifest := p.Text("go.work", "go.mod")
	if manifest == "" {
		return lang.Toolchain{}
	}
	found := lang.Toolchain{
		Name:     "Go",
		Image:    "golang:" + cmp.Or(lang.Capture(goToolchainLine, manifest), lang.Capture(goLine, manifest), "1"),
		Commands: lang.Commands{Suite: "go test ./...", Guessed: true},
	}
	if p.Has("go.work") {
		found.Suite = "go test $(go list -m -f '{{.Path}}/...')"
	}
	if p.Text("go.sum", "go.work.sum") != "" && !p.Has("vendor/modules.txt") {
		found.Setup = []string{"go mod download"}
	}
	return found
}
