package java

import "github.com/proofmark/proofmark/verify/internal/lang"

// Java's runners write JUnit files, which are read for every language.
var running = lang.Testing{Patterns: patterns, Tools: tools}
