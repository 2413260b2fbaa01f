package python

import (
	"embed"
	"regexp"
	"strings"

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
	Names: lang.Names{
		Declared: declaredName,
		SuiteNames: func(suite, file string) bool {
			return suite == strings.ReplaceAll(strings.TrimSuffix(file, ".py"), "/", ".")
		},
	},
	Messages: lang.Messages{
		MissingTool: regexp.MustCompile(`(?m)python[\d.]*: No module named (\w+)$`),
	},
	ToolFolders: []string{"venv/"},
	Litter:      []string{"__pycache__", ".pytest_cache"},
}

var reportedFunction = regexp.MustCompile(`^(?:[^\s\[(]*[.:])?(test[\pL\pN_]*)(?:$|[\s\[(])`)

func declaredName(name string) string {
	if match := reportedFunction.FindStringSubmatch(name); match != nil {
		return match[1]
	}
	return ""
}
