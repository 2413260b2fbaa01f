// Package javascript is what Proofmark knows of JavaScript.
package javascript

import "github.com/proofmark/proofmark/verify/internal/lang"

// Language is JavaScript.
var Language = &lang.Language{Name: "JavaScript", Source: source, Projects: projects, Testing: running}
