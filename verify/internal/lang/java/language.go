// Package java is what Proofmark knows of Java.
package java

import "github.com/proofmark/proofmark/verify/internal/lang"

// Language is Java.
var Language = &lang.Language{Name: "Java", Source: source, Projects: projects, Testing: running}
