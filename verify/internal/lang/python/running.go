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
		{Name: pytest, Parse: readPytest, Obeys: true, Select: selectPytest, All: "python3 -m pytest"},
		{Name: unittest, Parse: readUnittest, Obeys: true, Select: selectUnittest, All: "python3 -m unittest"},
	},
	Hooks:        hooks,
	Shimmed:      []string{"python", "python3", "pytest"},
	PrintedCause: printedCause,
	Tools:        tools,
	Names: lang.Names{
		Declared: declaredName,
		SuiteNames: func(suite, file string) bool {
			return suite == strings.ReplaceAll(strings.TrimSuffix(file, ".py"), "/", ".")
		},
	},
	ToolFolders:        []string{"venv/"},
	Litter:             []string{"__pycache__", ".pytest_cache"},
	Patterns:           patterns,
	Imports:            importForms,
	AssignmentDeclares: true,
}

var reportedFunction = regexp.MustCompile(`^(?:[^\s\[(]*[.:])?(test[\pL\pN_]*)(?:$|[\s\[(])`)

func declaredName(name string) string {
	if match := reportedFunction.FindStringSubmatch(name); match != nil {
		return match[1]
	}
	return ""
}

func selectPytest(file string, tests lang.Selection) string {
	return "python3 -m pytest " + lang.Quote("./"+file) + tests.ByName("-k "+lang.Quote(strings.Join(tests.Names, " or ")))
}

func selectUnittest(file string, tests lang.Selection) string {
	return "python3 -m unittest" + tests.ByName("-k "+strings.Join(tests.Names, " -k ")) + " -- " + lang.Quote(file)
}
