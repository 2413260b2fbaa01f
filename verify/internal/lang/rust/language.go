// Package rust is what Proofmark knows of Rust.
package rust

import "github.com/proofmark/proofmark/verify/internal/lang"

// Language is Rust.
var Language = &lang.Language{Name: "Rust", Source: source, Projects: projects, Testing: running}
