package other

import (
	"regexp"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var patterns = lang.Patterns{
	lang.NotCompiled: regexp.MustCompile(`(?m)^\S+\.(c|cc|cpp|h|hpp):\d+:(\d+:)? (fatal )?error: |undefined reference`),
	lang.MissingName: regexp.MustCompile(`NoMethodError|LoadError`),
}
