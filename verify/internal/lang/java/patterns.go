package java

import (
	"regexp"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var patterns = lang.Patterns{
	lang.NotCompiled: regexp.MustCompile(`(?m)^\S+\.java:\d+:(\d+:)? (fatal )?error: |COMPILATION ERROR`),
}
