// Package python is what Proofmark knows of Python.
package python

import "github.com/proofmark/proofmark/verify/internal/lang"

// Language is Python.
var Language = &lang.Language{Name: "Python", Source: source, Projects: projects, Testing: running}
