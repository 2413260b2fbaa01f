package all_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

func TestNarrowingKeepsNamesAsText(t *testing.T) {
	t.Parallel()
	whole, _ := shell.Parse("# All of them.\ncd web && make test")
	for want, test := range map[string]testresult.Test{
		"cart::TestTotal":          {Runner: "go test", Suite: "example.com/m/cart", Folder: "cart", Name: "TestTotal/empty"},
		"a/tests/api.rs::answers":  {Runner: "cargo test", Suite: "a/tests/api.rs (api)", Name: "api::answers"},
		"'$(odd);.py::test_a'":     {Runner: "pytest", Suite: "$(odd);.py", Name: "A::test_a[b c]"},
		"a.test.js::sum_x_größer_": {Runner: "jest", Suite: "a.test.js", Name: "sum > $(x) größer?"},
		"web/a.test.js":            {Runner: "jest", Suite: "web/a.test.js", Name: strings.Repeat("long", 100)},
		"":                         {Runner: "jest", Suite: "web/a b.test.js", Name: "adds"},
	} {
		text, possible := all.Languages.Choose([]testresult.Test{test}).Narrow(whole.Text)
		if possible != (want != "") || possible && text != "export PROOFMARK_ONLY="+want+"; "+whole.Text {
			t.Errorf("%+v gives %q, %v", test, text, possible)
		}
		if script, err := shell.Parse(text); possible && (err != nil || lang.Unnarrowed(script.Key) != whole.Key) {
			t.Errorf("%q is not known as %q: %v", script.Key, whole.Key, err)
		}
	}
}

func TestTooManyNamesAreChosenByTheirFile(t *testing.T) {
	t.Parallel()
	chosen := lang.Chosen{}
	for number := range 201 {
		chosen.Add("a.test.js", "case_"+strconv.Itoa(number))
	}
	if entries := chosen.Entries(); entries != "a.test.js" {
		t.Errorf("the entries are %q", entries)
	}
}

func TestAFileHoldsOnlyItsOwnPackagesTests(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		test         testresult.Test
		holds, other string
	}{
		{testresult.Test{Runner: "go test", Suite: "service", Folder: "service"}, "service/a_test.go", "a_test.go"},
		{testresult.Test{Runner: "go test", Suite: "example.com/m/api", Folder: "api"}, "api/a_test.go", "service/api/a_test.go"},
		{testresult.Test{Runner: "cargo test", Suite: "back/a/src/lib.rs (a)"}, "back/a/src/cart/mod.rs", "back/b/src/lib.rs"},
	} {
		if !all.Languages.MayHold(c.holds, c.test) || all.Languages.MayHold(c.other, c.test) {
			t.Errorf("%+v should be of %s and not of %s", c.test, c.holds, c.other)
		}
	}
}
