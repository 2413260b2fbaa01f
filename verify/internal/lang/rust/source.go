package rust

import "github.com/proofmark/proofmark/verify/internal/lang"

var source = lang.Source{}
