package rust

import (
	"regexp"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var patterns = lang.Patterns{
	// cargo speaks of a subcommand, and rustup of a program whose component is not installed.
	lang.MissingPart: regexp.MustCompile(`(?m)^error: (?:no such (?:sub)?command: \x60([\w-]+)\x60|'([\w.-]+)' is not installed for the|` +
		`the '([\w.-]+)' binary, normally provided by)`),
	lang.OnlyFetches: regexp.MustCompile(`^cargo fetch$`),
	lang.SetupFile:   regexp.MustCompile(`(?i)(^|/)cargo\.toml$`),
	lang.Scaffolding: regexp.MustCompile(`^\s*use `),
	lang.Disabled:    regexp.MustCompile(`\A\s*(?:(?:#\[[^\]]*\]|//.*\n)\s*)*#\[ignore\]`),

	lang.CheckSettings:   regexp.MustCompile(`^\.?(clippy|rustfmt|tarpaulin|nextest)\.toml$`),
	lang.SharedSettings:  regexp.MustCompile(`^Cargo\.toml$`),
	lang.SettingsHeading: regexp.MustCompile(`^(workspace\.)?lints\b`),
}
