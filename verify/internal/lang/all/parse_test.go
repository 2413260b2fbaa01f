package all_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
)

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

func FuzzEmpty(f *testing.F) {
	for _, want := range loadExpectations(f) {
		for _, sample := range want.Samples {
			for part := range strings.Lines(sample.Text) {
				f.Add(sample.File, []byte(part))
			}
			f.Add(sample.File, []byte(sample.Text))
		}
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

func TestWhereRustsTestsBegin(t *testing.T) {
	t.Parallel()
	for src, want := range map[string]int{
		"fn f() {}\n#[cfg(test)]\nmod t {}":                                   2,
		"#[cfg(test)]\n// Why.\n#[allow(unused)]\npub(crate) mod t {}":        1,
		"#[cfg(test)]\nuse a::b;\n#[cfg(test)]\nmod far;\nmod near {}":        0,
		"// #[cfg(test)] mod t {}\n#[cfg(not(test))]\nmod real { fn f() {} }": 0,
	} {
		if file, _ := all.Languages.Parse("lib.rs", []byte(src)); file.TestModule != want {
			t.Errorf("%q: got line %d, want %d", src, file.TestModule, want)
		}
	}
}
