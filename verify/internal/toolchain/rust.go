package toolchain

import (
	"cmp"
	"regexp"
	"strings"
)

var rustChannel = regexp.MustCompile(`(?m)^(?:\s*channel\s*=\s*["'])?(1\.\d+)`)

func rust(p *project) Toolchain {
	manifest := p.first("Cargo.toml")
	if manifest == "" {
		return Toolchain{}
	}
	found := Toolchain{
		Name:    "Rust",
		Image:   "rust:" + cmp.Or(capture(rustChannel, p.pinned("rust", "rust-toolchain.toml", "rust-toolchain")), "1"),
		Setup:   []string{"cargo fetch"},
		Suite:   "cargo test --no-fail-fast",
		Guessed: true,
	}
	if strings.Contains(manifest, "[workspace]") {
		found.Suite += " --workspace"
	}
	return found
}
