package testresult_test

import (
	"slices"
	"testing"

	"github.com/proofmark/proofmark/internal/fuzztest"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

func FuzzJUnit(f *testing.F) {
	f.Add(`<?xml version="1.0" encoding="UTF-8"?>` + "\n" + `<testsuites><testsuite name="s"><testcase name="a" classname="c"/>` + "\n" +
		`<testcase name="b"><failure type="t" message="m"><![CDATA[x` + "\n" + `y]]></failure></testcase></testsuite></testsuites>`)
	f.Add(`<testsuite><testsuite><testcase name="a"><skipped/></testcase><testcase name="a"><error>&lt;</error></testcase></testsuite></testsuite>`)
	f.Fuzz(func(t *testing.T, text string) {
		report, _ := fuzztest.File(t, text, func(text string) (testresult.Report, error) { return testresult.ParseJUnit([]byte(text)) })
		checkReport(t, report)
	})
}

func checkReport(t *testing.T, report testresult.Report) {
	t.Helper()
	seen := map[[3]string]bool{}
	for _, test := range report.Tests {
		id := [3]string{string(test.Runner), test.Suite, test.Name}
		known := test.Status == testresult.Passed || test.Status == testresult.Failed || test.Status == testresult.Skipped
		if test.Name == "" || !known || seen[id] || !slices.Contains(report.Runners, test.Runner) {
			t.Errorf("got %+v in %+v", test, report)
		}
		seen[id] = true
	}
}
