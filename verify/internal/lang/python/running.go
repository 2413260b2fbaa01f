package python

import (
	"embed"
	"path"
	"regexp"
	"slices"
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
		{Name: pytest, Parse: readPytest, Select: selectPytest, Rerun: rerunPytest},
		{Name: unittest, Parse: readUnittest, Select: selectUnittest, Rerun: rerunUnittest},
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

func rerunPytest(tests []testresult.Test) string {
	chosen := lang.Selecting(tests, declaredName)
	return "python3 -m pytest --continue-on-collection-errors" + lang.Arguments("./", lang.Suites(tests)) +
		chosen.ByName("-k "+lang.Quote(strings.Join(chosen.Names, " or ")))
}

// rerunUnittest lets the tests in a folder that is no package import their neighbours, as discovery from there does.
func rerunUnittest(tests []testresult.Test) string {
	chosen, suites := lang.Selecting(tests, declaredName), lang.Suites(tests)
	var steps []string
	for _, suite := range suites {
		if folder := path.Dir(suite); folder != "." {
			quoted := lang.Quote(folder)
			steps = append(steps, "if [ ! -e "+quoted+`/__init__.py ]; then export PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}$PWD"/`+quoted+"; fi; ")
		}
	}
	script := strings.Join(slices.Compact(steps), "") + "python3 -m unittest" + chosen.ByName("-k "+strings.Join(chosen.Names, " -k "))
	if len(suites) == 0 {
		return script
	}
	return script + " --" + lang.Arguments("", suites)
}
