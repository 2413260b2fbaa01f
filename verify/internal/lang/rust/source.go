package rust

import (
	"regexp"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var source = lang.Source{
	Extensions:   []string{".rs"},
	IsTest:       lang.Name.IsUsualTest,
	TestSettings: regexp.MustCompile(`^nextest\.toml$`),
	InlineTests:  true,
	Manifests:    map[string][]string{"Cargo.toml": {"Cargo.lock"}},
	Installed:    []string{".cargo", "rustc"},
	Parse:        parse,
	Mutate:       mutations,
	Outline:      outlineOf,
	Exposed:      exposed,
	TestMode:     testMode,
	Signs:        []lang.Sign{lang.Bare(lang.Throw, `\bpanic!\(`), lang.Bare(lang.Unfinished, `\b(todo|unimplemented)!\(`)},
}
