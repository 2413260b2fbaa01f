package toolchain

import (
	"cmp"
	"regexp"
)

var (
	goToolchainLine = regexp.MustCompile(`(?m)^toolchain\s+go(1\.\d+)`)
	// Images for versions before 1.21 have an outdated git and no toolchain switching; any later Go builds such a module.
	goLine = regexp.MustCompile(`(?m)^go\s+(1\.(?:2[1-9]|[3-9]\d))`)
)

func golang(p *project) Toolchain {
	manifest := p.first("go.work", "go.mod")
	if manifest == "" {
		return Toolchain{}
	}
	found := Toolchain{
		Name:    "Go",
		Image:   "golang:" + cmp.Or(capture(goToolchainLine, manifest), capture(goLine, manifest), "1"),
		Suite:   "go test ./...",
		Guessed: true,
	}
	if p.has("go.work") {
		found.Suite = "go test $(go list -m -f '{{.Path}}/...')"
	}
	if p.first("go.sum", "go.work.sum") != "" && !p.has("vendor/modules.txt") {
		found.Setup = []string{"go mod download"}
	}
	return found
}
