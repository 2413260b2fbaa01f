package all_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
)

var samples = []struct {
	file, functions string
	// Each command gets the file with all but main emptied. Together they print prints.
	commands []string
	prints   string
}{
	{
		"shapes.go.txt", "List.First 11-11, parse 13-13, named 15-17, maker 19-19, double 21-21, command.Run 23-23, main 27-32",
		[]string{"go vet", "go run"}, "0 false true true <nil> true 0 7",
	},
	{
		"shapes.py", "one_line 7-7, documented 9-17, counts 19-21, holds_generator 23-26, opened 28-30, later 32-32, " +
			"double 34-34, Box.__len__ 37-37, Box.Lid.size 40-43, main 46-49",
		[]string{"python3"}, "None '' >>> 1 [] None None None doc None 0 None",
	},
	{
		"shapes.js", "strict 2-5, add 6-8, object 9-9, later 9-9, counts 10-10, Base.constructor 11-11, Box.handle 14-14, " +
			"Box.constructor 15-18, Box.size 19-19, Box.[asyncIterator] 20-20, Box.catch 21-21, Base.old 23-23, " +
			"api.get 24-24, api.a-b 24-24, api.deep.run 24-24, wrapped.inner 27-27, main 30-35",
		[]string{"node"}, "[] undefined",
	},
	{
		"shapes.tsx", "pick 6-8, shape 9-9, same 10-10, typed 11-11, maker 12-12, isText 13-13, choose 14-14, View 15-17, " +
			"Base.log 18-18, Box.constructor 22-22, Box.run 23-23, Box.log 24-24, Box.area 25-25, Box.area 26-26, " +
			"Box.load 27-27, Box.each 28-28, Tools.fail 30-30, default 31-31",
		[]string{"tsc --strict --noImplicitReturns --noEmit --skipLibCheck --jsx preserve --target es2020"}, "",
	},
}

func load(t testing.TB, file string) (string, []byte) {
	t.Helper()
	src, err := os.ReadFile(filepath.Join("testdata", file))
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSuffix(file, ".txt"), src
}

func savedOnWindows(src []byte) []byte {
	return append([]byte("\uFEFF"), bytes.ReplaceAll(src, []byte("\n"), []byte("\r\n"))...)
}

func list(spans []lang.Span) string {
	var parts []string
	for _, span := range spans {
		parts = append(parts, fmt.Sprintf("%s %d-%d", span.Name, span.Start, span.End))
	}
	return strings.Join(parts, ", ")
}

func TestFunctions(t *testing.T) {
	t.Parallel()
	for _, sample := range samples {
		name, src := load(t, sample.file)
		for _, saved := range [][]byte{src, savedOnWindows(src)} {
			if spans, ok := all.Languages.Functions(name, saved); !ok || list(spans) != sample.functions {
				t.Errorf("%s (parsed: %v):\n got %s\nwant %s", name, ok, list(spans), sample.functions)
			}
			if !all.Languages.SameCode(name, src, saved) {
				t.Errorf("%s: line ends count as code", name)
			}
		}
	}
}

func TestEmptiedCodeRuns(t *testing.T) {
	t.Parallel()
	for _, sample := range samples {
		t.Run(sample.file, func(t *testing.T) {
			t.Parallel()
			name, src := load(t, sample.file)
			file := filepath.Join(t.TempDir(), name)
			emptied := all.Languages.Empty(name, savedOnWindows(src), func(span lang.Span) bool { return span.Name != "main" })
			if err := os.WriteFile(file, emptied, 0o600); err != nil {
				t.Fatal(err)
			}
			var printed []byte
			for _, command := range sample.commands {
				words := append(strings.Fields(command), file)
				testneed.Programs(t, words[0])
				out, err := exec.CommandContext(t.Context(), words[0], words[1:]...).CombinedOutput()
				if err != nil {
					t.Fatalf("%s: %v\n%s\n%s", command, err, out, emptied)
				}
				printed = append(printed, out...)
			}
			if got := strings.TrimSpace(string(printed)); got != sample.prints {
				t.Errorf("printed %q, want %q\n%s", got, sample.prints, emptied)
			}
		})
	}
}

func TestEmptyKeepsDirectivesFirst(t *testing.T) {
	t.Parallel()
	got := all.Languages.Empty("a.js", []byte(`function f() { "use strict"; g() }`), func(lang.Span) bool { return true })
	if !bytes.Contains(got, []byte(`{ "use strict"; if (`)) {
		t.Errorf("got %s", got)
	}
}

func TestWhatCanBeEmptied(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		path, src string
		want      bool
	}{
		{"bin/tool", "#!/usr/bin/env python3.12\ndef f(): pass", true},
		{"bin/tool", "#!/usr/bin/env node\nfunction f() {}", true},
		{"a.py", `def f(): return f"{d["k"]}"`, true},
		{"a.ts", "const f = <T>(t: T) => <T>t", true},
		{"bin/tool", "#!/bin/sh\nf() { :; }", false},
		{"a.rs", "fn f() {}", false},
		{"a.go", "package a\nfunc f( {}", false},
		{"a.py", "def f():\nreturn 1", false},
		{"a.py", "def f(): return 'a", false},
		{"a.js", "function f() { ]", false},
		{"a.js", strings.Repeat("`${", 1000), false},
		{"a.jsx", strings.Repeat("x = <a>{", 1000), false},
	} {
		if spans, ok := all.Languages.Functions(c.path, []byte(c.src)); ok != c.want || ok && len(spans) != 1 {
			t.Errorf("%s %.40q: got %v, %v", c.path, c.src, spans, ok)
		}
	}
}

func TestSameCode(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		path, before, after string
		want                bool
	}{
		{"a.go", "package a\nfunc f() { g(1, 2) }", "package a\n// f calls.\nfunc f() {\n\tg(\n1,\n2,\n)\n}\n", true},
		{"a.go", "package a", "//go:build linux\n\npackage a", false},
		{"a.go", "package a\n// int x;\nimport \"C\"", "package a\n// long x;\nimport \"C\"", false},
		{"a.go", "package a\nvar s = `// a`", "package a\nvar s = `// b`", false},
		{"a.py", "def f():\n  return g('a')", "def f():\n    \"\"\"Doc.\"\"\"\n    return g(  # why\n  \"a\",\n)\n", true},
		{"a.py", "if a:\n  b()\n  c()", "if a:\n  b()\nc()", false},
		{"a.py", "x = (a,)", "x = (a)", false},
		{"a.py", "x = a ** b", "x = a * b", false},
		{"a.js", "const a = f('x')\nb()", "/** Doc. */\nconst a = f(\n  \"x\",\n);\nb();\n", true},
		{"a.js", "function f() { return a }", "function f() { return\na }", false},
		{"a.js", "x = /a b/", "x = /a  b/", false},
		{"a.js", "x = `// a`", "x = `// b`", false},
		{"a.rb", "# a", "# b", false},
	} {
		if got := all.Languages.SameCode(c.path, []byte(c.before), []byte(c.after)); got != c.want {
			t.Errorf("%s: %q and %q: got %v", c.path, c.before, c.after, got)
		}
	}
}

var declaredTests = []struct{ path, src, want string }{
	{"a_test.go", "package a\nfunc TestA(t *T) {\n}\nfunc Testify() {}\nfunc TestMain(m *M) {}\nfunc Example() {}\nfunc FuzzB(f *F) {}", "TestA 2-3, Example 6-6, FuzzB 7-7"},
	{"test_a.py", "class T:\n  @skip(\n'x')\n  def test_a(self):\n    pass\n  def helper(self): pass\n@pytest.fixture\ndef test_data(): pass\nasync def test_b(): pass", "test_a 2-5, test_b 9-9"},
	{"a.test.ts", "describe('d', () => {\nit('it\\'s', () => {\n/a/.test('b')\n})\ntest.skip.each([1])(`n %d`, f)\nxit(\"x\", f)\n// it('gone', f)\n})", "it's 2-4, n %d 5-5, x 6-6"},
	{"lib.rs", "#[cfg(test)]\nmod t {\nfn h<'a>(s: &'a str) {}\n#[test]\n#[ignore]\nfn a() { '}'; r#\"}\"\"#; /* /* */ } */\n}\n#[tokio::test(x)]\nasync fn b() {}\n}", "a 4-7, b 8-9"},
}

func TestTests(t *testing.T) {
	t.Parallel()
	for _, c := range declaredTests {
		if got := list(all.Languages.Tests(c.path, []byte(c.src))); got != c.want {
			t.Errorf("%s: got %s, want %s", c.path, got, c.want)
		}
	}
}

func FuzzEmpty(f *testing.F) {
	for _, sample := range samples {
		name, src := load(f, sample.file)
		for part := range strings.Lines(string(src)) {
			f.Add(name, []byte(part))
		}
		f.Add(name, src)
	}
	for _, c := range declaredTests {
		f.Add(c.path, []byte(c.src))
	}
	f.Fuzz(func(t *testing.T, path string, src []byte) {
		breaks := bytes.Count(src, []byte("\n"))
		spans, ok := all.Languages.Functions(path, src)
		for _, span := range append(spans, all.Languages.Tests(path, src)...) {
			if span.Start < 1 || span.End < span.Start || span.End > breaks+1 {
				t.Errorf("%v is outside the file", span)
			}
		}
		if all.Languages.SameCode(path, src, src) != ok {
			t.Error("a file that parses is not the same as itself")
		}
		if emptied := all.Languages.Empty(path, src, func(lang.Span) bool { return true }); bytes.Count(emptied, []byte("\n")) != breaks {
			t.Errorf("lines moved:\n%s", emptied)
		}
	})
}
