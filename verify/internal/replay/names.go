package replay

import (
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// language groups the runners that name tests alike.
type language int

const (
	// titled tests are named by a string, as in JavaScript.
	titled language = iota
	golang
	python
	rust
)

func languageOf(test testresult.Test) language {
	switch test.Runner {
	case testresult.Go:
		return golang
	case testresult.Unittest, testresult.Pytest:
		return python
	case testresult.Cargo:
		return rust
	}
	return titled
}

var (
	pythonFunction = regexp.MustCompile(`^(?:[^\s\[(]*[.:])?(test[\pL\pN_]*)(?:$|[\s\[(])`)
	titleSeparator = regexp.MustCompile(` [>›] `)
)

// title is a test's name without the parents that one way of reporting shows and another leaves out.
func title(test testresult.Test) string {
	if languageOf(test) != titled {
		return test.Name
	}
	parts := titleSeparator.Split(test.Name, -1)
	return parts[len(parts)-1]
}

// DeclaredName is the part of a test's name that its source spells out: no sub-test, parameter or parent. It is empty
// for a test that has no such part, as a doctest.
func DeclaredName(test testresult.Test) string {
	switch languageOf(test) {
	case golang:
		name, _, _ := strings.Cut(test.Name, "/")
		return name
	case python:
		if match := pythonFunction.FindStringSubmatch(test.Name); match != nil {
			return match[1]
		}
		return ""
	case rust:
		// A macro such as rstest's makes cases below the function.
		name, _, _ := strings.Cut(test.Name, "::case_")
		if strings.Contains(name, " ") {
			return ""
		}
		return name[strings.LastIndex(name, ":")+1:]
	}
	return title(test)
}
