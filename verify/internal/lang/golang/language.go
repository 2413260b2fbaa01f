// Package golang is what Proofmark knows of Go.
package golang

import "github.com/proofmark/proofmark/verify/internal/lang"

// Language is Go.
var Language = &lang.Language{Name: "Go", Source: source, Projects: projects, Testing: running}
