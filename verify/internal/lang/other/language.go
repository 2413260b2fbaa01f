// Package other holds the languages that Proofmark knows only by the names of their files.
package other

import "github.com/proofmark/proofmark/verify/internal/lang"

// Language stands in for most of them.
var Language = &lang.Language{Name: "other", Source: source, Testing: running}
