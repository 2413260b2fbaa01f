package testresult_test

import (
	"strings"
	"testing"

	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

func TestLongDetailKeepsBothEnds(t *testing.T) {
	t.Parallel()
	long := testresult.Test{Status: testresult.Failed, Detail: "Traceback" + strings.Repeat("é", 1<<16) + "NameError"}
	detail := testresult.Merge(testresult.Report{Tests: []testresult.Test{long}}).Tests[0].Detail
	if len(detail) > 8<<10 || !strings.HasPrefix(detail, "Traceback") || !strings.HasSuffix(detail, "NameError") {
		t.Errorf("got %d bytes: %.20s", len(detail), detail)
	}
}

func TestParseJUnitRefusesAFileCutShort(t *testing.T) {
	t.Parallel()
	if report, err := testresult.ParseJUnit([]byte(`<testsuite><testcase name="a"/><testcase`)); err == nil {
		t.Errorf("got %+v and no error", report)
	}
}
