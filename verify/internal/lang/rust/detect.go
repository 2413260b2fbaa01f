package rust

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var rustChannel = regexp.MustCompile(`(?m)^(?:\s*channel\s*=\s*["'])?(1\.\d+)`)

var projects = lang.Projects{Detect: detect}

func detect(p lang.Folder) lang.Toolchain {
	manifest := p.Text("Cargo.toml")
	if manifest == "" {
		return lang.Toolchain{}
	}
	found := lang.Toolchain{
		Name:     "Rust",
		Image:    "rust:" + cmp.Or(lang.Capture(rustChannel, lang.Pinned(p, "rust", "rust-toolchain.toml", "rust-toolchain")), "1"),
		Commands: lang.Commands{Setup: []string{"cargo fetch"}, Suite: "cargo test --no-fail-fast", Guessed: true},
	}
	if strings.Contains(manifest, "[workspace]") {
		found.Suite += " --workspace"
	}
	return found
}
