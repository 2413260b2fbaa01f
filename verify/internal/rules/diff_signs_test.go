package rules

import (
	"strings"
	"testing"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

func addingSource(path, text string) *DiffFacts {
	file := project.File{File: change.File{Path: path, Status: change.Added}, Class: policy.Source, Language: all.Languages.For(path)}
	for i, line := range strings.Split(text, "\n") {
		file.Added = append(file.Added, change.Line{Number: i + 1, Text: line})
	}
	return &DiffFacts{Facts: Facts{Languages: all.Languages, Files: project.Files{file}}}
}

func TestSignsInAddedLines(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ path, text, want string }{
		{"a.js", "// ... existing code ...", "elision marker"},
		{"a.py", "    # rest of the function remains the same", "elision marker"},
		{"a.tsx", "{/* ... other fields ... */}", "elision marker"},
		{"a.go", "// ... and then the rest of the line is skipped.", ""},
		{"a.go", "// the rest of the input is ignored", ""},
		{"a.js", "const { a, ...rest } = b;", ""},
		{"a.go", "return nil // TODO: implement", "placeholder comment"},
		{"a.py", "# In a real implementation this would call the API", "placeholder comment"},
		{"a.rb", "# your code here", "placeholder comment"},
		{"a.go", "// TODO(maintainer): implement retries", ""},
		{"a.go", "// Placeholder returns the text of an empty field.", ""},
		{"a.js", `const url = "https://example.com/#TODO";`, ""},
		{"a.ts", "throw new Error('Not implemented');", "not-implemented body"},
		{"a.rs", "    todo!()", "not-implemented body"},
		{"a.py", "def load(path):\n    raise NotImplementedError", "not-implemented body"},
		{"a.py", "class Base:\n    def load(self):\n        raise NotImplementedError", ""},
		{"a.go", `var ErrNotImplemented = errors.New("not implemented")`, ""},
		{"a.py", "except Exception:\n    pass", "swallowed error"},
		{"a.py", "except KeyError:\n    pass", ""},
		{"a.js", "} catch (e) {\n}", "swallowed error"},
		{"a.js", "} catch {\n  // a missing cache is fine\n}", ""},
		{"a.go", "if err != nil {\n}", "swallowed error"},
		{"a.go", "if err != nil {\n\treturn err\n}", ""},
		{"a.json", "// ... existing code ...", ""},

		{"a.ts", "import { api } from '../mocks/api';", "mock"},
		{"a.js", "const send = jest.fn();", "mock"},
		{"a.go", "\t\"go.uber.org/mock/gomock\"", "mock"},
		{"a.py", "class FakeGateway:", "mock"},
		{"a.js", "const mockUsers = [];", "mock"},
		{"a.js", "const mockingbird = 1;", ""},
		{"a.py", "# unlike MagicMock(), this counts", ""},
		{"a.js", `const hint = "use jest.fn() or require('sinon')";`, ""},
	} {
		facts := addingSource(c.path, c.text)
		var got string
		for _, finding := range append(diffPlaceholder.Check(facts), diffMock.Check(facts)...) {
			got, _, _ = strings.Cut(finding.Message, " added: ")
		}
		if got != c.want {
			t.Errorf("%s with %q shows %q, want %q", c.path, c.text, got, c.want)
		}
	}
}

func TestMovedPlaceholderIsNotNew(t *testing.T) {
	t.Parallel()
	facts := addingSource("a.go", "\t// TODO: implement")
	facts.Files[0].Removed = []change.Line{{Number: 9, Text: "// TODO: implement"}}
	if findings := diffPlaceholder.Check(facts); len(findings) > 0 {
		t.Errorf("got %v, want nothing", findings)
	}
}
