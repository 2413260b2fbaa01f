package all_test

import (
	"bytes"
	"slices"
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
		{"a.rs", "fn f() {}", true},
		{"a.go", "package a\nfunc f( {}", false},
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
		{"a.py", "for a in b:\n  if c: d()\n  else: e()", "for a in b:\n  if c: d()\nelse: e()", false},
		{"a.js", "for (a;;) b", "for (;a;) b", false},
		{"a.ts", "class A { b = 1; c() {} }", "class A {\n  b = 1\n  c() {}\n}", true},
		{"a.ts", "type A = { a: 1, b: 2 }", "type A = {\n  a: 1;\n  b: 2;\n};", true},
		{"a.rs", "fn f() { g(1) }", "/// Doc.\nfn f() {\n  g(\n1,\n)\n}\n#[cfg(test)]\nmod t {}", true},
		{"a.rs", "const A: T = (a,);", "const A: T = (a);", false},
		{"a.rs", "const A: T = 'a';", "const A: T = \"a\";", false},
		{"A.java", "class A { /* a */ }", "class A { /* \\u00e9 */ }", true},
		{"A.java", "class A { // a\n}", "class A { // \\u000a int a;\n}", false},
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

func TestASyntaxErrorVoidsOnlyItsFunction(t *testing.T) {
	t.Parallel()
	deep := strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000)
	for path, shape := range map[string]string{
		"a.py":   "def a(): return 1\ndef b(): return BODY\ndef c(): return 1\n",
		"a.js":   "function a() {}\nfunction b() { return BODY; }\nfunction c() {}",
		"a.ts":   "function a() {}\nfunction b() { return BODY; }\nfunction c() {}",
		"a.rs":   "fn a() {}\nfn b() { return BODY; }\nfn c() {}",
		"A.java": "void a() {}\nint b() { return BODY; }\nvoid c() {}",
	} {
		for body, want := range map[string]string{"1": "a 1-1, b 2-2, c 3-3", "(1 + % 2)": "a 1-1, c 3-3", deep: "a 1-1, c 3-3"} {
			src := []byte(strings.Replace(shape, "BODY", body, 1))
			file, read := all.Languages.Parse(path, src)
			spans, _ := all.Languages.Functions(path, src)
			voided := slices.Contains(file.Unread, lang.Span{Name: "b", Start: 2, End: 2})
			if !read || listSpans(spans) != want || file.Broken != (body != "1") || voided != file.Broken {
				t.Errorf("%s with %.9s: got %s, and %v unread", path, body, listSpans(spans), file.Unread)
			}
		}
	}
}

func TestWhatMayWorkOnWhenEmptied(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		path, src string
		doubtful  bool
	}{
		{"a.rs", "fn f() -> Result<Vec<Far>, E> { g() }", false},
		{"a.rs", "fn f() -> Result<Far, E> { g() }", true},
		{"a.rs", "#[derive(Default)] struct Near(Far); fn f() -> Near { g() }", false},
		{"a.rs", "struct Near(Far); fn f() -> Near { g() }", true},
		{"a.rs", "struct Near(Near, Near); fn f() -> Near { g() }", true},
		{"a.rs", "enum Near { A, B } fn f() -> Near { g() }", true},
		{"a.rs", "fn f() -> impl Iterator<Item = u8> { g() }", false},
		{"a.rs", "fn f() -> impl Iterator<Item = u8> { return g(); }", true},
		{"a.rs", "fn f() -> impl ExactSizeIterator<Item = u8> { g() }", true},
		{"a.rs", "const fn f(a: Far) -> u8 { g(a) }", true},
		{"A.java", "class A { Far f = a -> { g(); }; }", false},
		{"A.java", "class A { Far f = a -> g(); }", true},
		{"a.js", "class A extends B { constructor() { super(); } }", false},
		{"a.js", "class A extends B { constructor() { if (a) super(); } }", true},
	} {
		if file, _ := all.Languages.Parse(c.path, []byte(c.src)); len(file.Functions) != 1 || file.Functions[0].Doubtful != c.doubtful {
			t.Errorf("%s: got %+v", c.src, file.Functions)
		}
	}
}

func TestAQuotedTextCannotEndItsJavaComment(t *testing.T) {
	t.Parallel()
	quoted := all.Languages.For("A.java").Quote(`*/ int a; \u002a/ int b; "C:\users" *`, "")
	if strings.Contains(quoted, `\u`) || !all.Languages.SameCode("A.java", []byte("class A {}"), []byte(quoted+"class A {}")) {
		t.Errorf("got %s", quoted)
	}
}

func TestWhatRustCompilesOnlyForTests(t *testing.T) {
	t.Parallel()
	for src, want := range map[string]string{
		"#[cfg(test)]\nmod t { fn h() {} }\nfn f() {}":                         " 1-2",
		"#[cfg(test)]\n// Why.\n#[allow(unused)]\npub(crate) mod t {}":         " 1-4",
		"#[cfg(test)]\nuse a::b;\n#[cfg(all(unix, test))]\nmod far;\nmod m {}": " 1-2,  3-4",
		"fn f() {}\nmod t {\n#![cfg(test)]\nfn h() {}\n}\n#[test] fn t() {}":   " 2-5,  6-6",
		"// #[cfg(test)] mod t {}\n#[cfg(not(test))]\nmod real { fn f() {} }":  "",
		"#[cfg(any(test, feature = \"test\"))]\nfn f() {}":                     "",
	} {
		file, _ := all.Languages.Parse("lib.rs", []byte(src))
		if listSpans(file.TestOnly) != want || len(file.Functions) != strings.Count(src, "fn f") {
			t.Errorf("%q: got %v and %v", src, file.TestOnly, file.Functions)
		}
	}
}

func TestWhatIsAStub(t *testing.T) {
	t.Parallel()
	for file, c := range map[string]struct{ stubs, others []string }{
		"a.go":   {[]string{"package a\nfunc f(n int) ([]int, error) { return []int{}, nil }"}, []string{"package a\nfunc f(n int) int { return n }", "package a\nfunc f() int { return 0 }"}},
		"a.py":   {[]string{"def f(n):\n  'Doc.'\n  return []", "def f(n): pass", "def f(n): return ''"}, []string{"def f(n): return [n]", "def f(self): pass", "def f(n): return 'ok'"}},
		"a.ts":   {[]string{"function f(n: number) { return null }", "function f(n) {}"}, []string{"function f(n) { g() }", "const f = (n) => n", "function f(n) { return 200 }"}},
		"a.rs":   {[]string{"fn f(n: u8) -> u8 { 0 }"}, []string{"fn f(n: u8) -> u8 { n }", "fn f(n: u8) -> bool { true }"}},
		"A.java": {[]string{"class A { List<A> f(int n) { return new ArrayList<>(); } }"}, []string{"class A { A f(int n) { return new A(n); } }"}},
	} {
		for want, texts := range map[bool][]string{true: c.stubs, false: c.others} {
			for _, text := range texts {
				if read, _ := all.Languages.Parse(file, []byte(text)); len(read.Functions) != 1 || read.Functions[0].Stub != want {
					t.Errorf("that it is a stub is not %v of %s", want, text)
				}
			}
		}
	}
}
