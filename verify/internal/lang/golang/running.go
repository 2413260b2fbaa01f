package golang

import "github.com/proofmark/proofmark/verify/internal/lang"

var running = lang.Testing{}
