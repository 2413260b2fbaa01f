package report_test

import (
	"strings"
	"testing"

	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

func TestTheFooterNamesEachImageOnce(t *testing.T) {
	t.Parallel()
	result := verify.Result{
		Verdict: verify.Pass, Sandbox: "docker", Image: "rust:1",
		Projects: []verify.Project{{Path: "core", Image: "rust:1"}, {Path: "web", Image: "node:22"}, {Path: "docs", Image: "node:22"}},
	}
	if text := asText(t, result, report.Style{}); !strings.HasSuffix(text, "image rust:1, node:22\n") {
		t.Errorf("the report is:\n%s", text)
	}
}
