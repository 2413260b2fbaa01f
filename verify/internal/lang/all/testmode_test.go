package all_test

import (
	"cmp"
	"testing"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
)

func TestQuestionsAboutBeingUnderTestAreAnsweredOnlyInCode(t *testing.T) {
	t.Parallel()
	// An empty answer stands for the source as it is.
	for _, c := range []struct{ file, src, answer string }{
		{"a.go", `var a = !testing.Testing()`, `var a = !(testing.Testing() && false)`},
		{"a.go", `var a = flag.Lookup("test.v") != nil`, `var a = flag.Lookup("none.v") != nil`},
		{"a.go", "// testing.Testing()\nvar a = `testing.Testing()`", ""},
		{"a.py", "\uFEFFa = 'pytest' not in sys.modules\r\n", "\uFEFFa = 'no_runner' not in sys.modules\r\n"},
		{"a.py", `a = os.getenv("PYTEST_CURRENT_TEST")`, `a = os.getenv("NO_RUNNER")`},
		{"a.py", "'''Not \"pytest\" in sys.modules.'''\n# os.getenv('PYTEST_CURRENT_TEST')", ""},
		{"a.ts", `a = process.env.NODE_ENV !== 'test' || process.env.VITEST`, `a = process.env.NODE_ENV !== 'none' || process.env.NO_RUNNER`},
		{"a.js", `a = "test" == process.env["NODE_ENV"]`, `a = "none" == process.env["NODE_ENV"]`},
		{"a.js", `a = "process.env.JEST_WORKER_ID" + (process.env.NODE_ENV === 'production') /* env.VITEST */`, ""},
		{"a.rs", `const A: bool = cfg!(test);`, `const A: bool = cfg!(any());`},
		{"a.rs", "#[cfg(test)]\nconst A: &str = \"cfg!(test)\";", ""},
	} {
		got := lang.AnswerNo([]byte(c.src), all.Languages.TestQuestions(c.file, []byte(c.src)))
		if want := cmp.Or(c.answer, c.src); string(got) != want {
			t.Errorf("%s: got %q, want %q", c.file, got, want)
		}
	}
}
