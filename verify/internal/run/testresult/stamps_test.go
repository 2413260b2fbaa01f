package testresult

import (
	"strings"
	"testing"
)

func TestANameWithAStampStaysTheSame(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ first, later, want string }{
		{"due at 1798743899769", "due at 1798743900012", "due at 1798743899769"},
		{"on 2026-12-31T19:10:47.123Z", "on 2026-12-31T19:10:48.004Z", "on 2026-12-31T19:10:47.123Z"},
		{"test_id[1b9d6bcd-07fd-4b2d-9b5d-ab8df3bd4be5]", "test_id[9f1c2a70-3e44-4c1b-8a57-02d9e6f1c3b8]", "test_id[1b9d6bcd-07fd-4b2d-9b5d-ab8df3bd4be5]"},
		{"at 1000000001|at 1000000002", "at 1000000003|at 1000000004|at 1000000005", "at 1000000001|at 1000000002|at 1000000005"},
		{"takes 4111111111111111|takes 5500000000000004", "takes 5500000000000004", "takes 5500000000000004"},
		{"takes 4111111111111111", "takes 5500000000000004|takes 4111111111111111", "takes 5500000000000004|takes 4111111111111111"},
		{"mends 123456", "mends 234567", "mends 234567"},
		{"due at 1798743899769", "late at 1798743900012", "late at 1798743900012"},
	} {
		var register Register
		settled := func(names string) string {
			var report Report
			for name := range strings.SplitSeq(names, "|") {
				report.Tests = append(report.Tests, Test{Suite: "a", Name: name})
			}
			register.Settle(report)
			var got []string
			for _, test := range report.Tests {
				got = append(got, test.Name)
			}
			return strings.Join(got, "|")
		}
		if first, later := settled(c.first), settled(c.later); first != c.first || later != c.want {
			t.Errorf("%q and then %q became %q and %q", c.first, c.later, first, later)
		}
	}
}
