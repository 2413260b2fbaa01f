package python

import (
	"embed"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

const (
	pytest   testresult.Runner = "pytest"
	unittest testresult.Runner = "unittest"
)

//go:embed hooks
var hooks embed.FS

var running = lang.Testing{
	Runners: []lang.Runner{
		{Name: pytest, Parse: readPytest},
		{Name: unittest, Parse: readUnittest},
	},
	Hooks:   hooks,
	Shimmed: []string{"python", "python3", "pytest"},
	Tools:   tools,
}
