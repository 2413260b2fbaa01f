package rust

import (
	"regexp"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var patterns = lang.Patterns{
	lang.PlainRunner: regexp.MustCompile(`^cargo test`),
	lang.OnlyFetches: regexp.MustCompile(`^cargo fetch$`),
	lang.SetupFile:   regexp.MustCompile(`(?i)(^|/)cargo\.toml$`),
	lang.Scaffolding: regexp.MustCompile(`^\s*use `),
	lang.Disabled:    regexp.MustCompile(`\A\s*(?:(?:#\[[^\]]*\]|//.*\n)\s*)*#\[ignore\]`),

	lang.CheckSettings:   regexp.MustCompile(`^\.?(clippy|rustfmt|tarpaulin|nextest)\.toml$`),
	lang.SharedSettings:  regexp.MustCompile(`^Cargo\.toml$`),
	lang.SettingsHeading: regexp.MustCompile(`^(workspace\.)?lints\b`),
}
