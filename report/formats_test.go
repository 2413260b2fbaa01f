package report_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

// everywhere is a result with one text in each place that a pull request can write to.
func everywhere(text string) verify.Result {
	receipt := verify.Receipt{Role: text, Verdict: text, Path: text, Text: text}
	task := verify.Task{ID: text, Title: text, Proof: verify.Partly, ProofDetail: text, Receipts: []verify.Receipt{receipt}, Criteria: []verify.Criterion{{Text: text}}}
	return verify.Result{
		Verdict: verify.Blocked, Headline: text, Causes: []string{text}, Notices: []string{text}, HowToWaive: text, Image: text,
		Findings: []verify.Finding{
			{Rule: "replay-failed", Level: verify.Block, Message: text, Remedy: text, Path: text, Line: 2, Task: text, Excerpts: []verify.Excerpt{{Label: text, Text: text}}},
			{Rule: "claim-unmet", Level: verify.Warn, Message: text, Waiver: &verify.Waiver{By: text, Reason: text}},
		},
		Runs:  []verify.Run{{Harness: text, Plan: text, Title: text, Tasks: []verify.Task{task}, Reviews: []verify.Receipt{receipt}}},
		Steps: []verify.Step{{Kind: "suite", Command: text, Tree: text, Output: text}},
		Lines: []verify.Line{
			{Path: text, Line: 1, State: verify.LineProven, Test: "TestHolds" + text, Edit: text, Task: text},
			{Path: text, Line: 2, State: verify.LineRun, Test: text, Edit: "unnoticed" + text},
			{Path: text, Line: 3, State: verify.LineUnmeasured, Why: text},
		},
		Diff: []verify.FileDiff{{Path: text, Rows: []verify.DiffRow{{Old: 1, Text: text}, {New: 1, Text: text}, {New: 2, Text: text}, {New: 3, Text: text}}}},
	}
}

const sarifSchema = "/usr/local/lib/proofmark-runners/sarif-2.1.0.json"

func TestSARIFPassesItsSchema(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat(sarifSchema); err != nil {
		testneed.Missing(t, "the schema of SARIF 2.1.0, which .ci/runners installs")
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(sarifSchema)
	scenariotest.Must(t, err)
	check := func(text string) error {
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		scenariotest.Must(t, err)
		return schema.Validate(document)
	}
	for _, r := range []verify.Result{{Verdict: verify.Pass}, sample(t, "lines"), everywhere("a:b c/é#?%\\[x](y){0}\n")} {
		var out strings.Builder
		scenariotest.Must(t, report.SARIF(&out, r))
		scenariotest.Must(t, check(out.String()))
		if len(r.Findings) > 0 && check(strings.ReplaceAll(out.String(), `"level": "`, `"level": "no`)) == nil {
			t.Error("the schema takes any level")
		}
	}
}

func TestSARIFKeepsTextAsTextAndAFailureAsOne(t *testing.T) {
	t.Parallel()
	var out strings.Builder
	scenariotest.Must(t, report.SARIF(&out, everywhere("a b[c](d){0}")))
	wantInOrder(t, out.String(), `"executionSuccessful": false`, `"level": "error"`, `a b\\[c\\](d){{0}}`, `"uri": "a%20b%5Bc%5D%28d%29%7B0%7D"`, `"startLine": 2`, `"level": "warning"`)
}

// Without its own content policy the page must be just as harmless.
func TestThePageInABrowser(t *testing.T) {
	t.Parallel()
	testneed.Programs(t, "chromium")
	const hostile = `</title></pre></code></summary></td>"'><img src=/stolen onerror="document.title='ran'"><script>fetch('/stolen')</script><a href=/x>` + "\u202e"
	var page strings.Builder
	scenariotest.Must(t, report.HTML(&page, everywhere(hostile)))
	unguarded := strings.Replace(page.String(), "Content-Security-Policy", "nothing", 1)
	// The probe runs in the page, and says what a reader sees.
	const probe = `<script>document.body.replaceChildren(["facts", document.title, document.querySelectorAll("img, script, a[href^='/']").length,
		document.querySelector("tr.proven .state").innerText.includes("TestHolds"), document.querySelector("tr.run .state").innerText.includes("unnoticed"),
		document.querySelector(document.querySelector("a").hash).className, document.querySelector("header p").textContent.startsWith("</title></pre>"),
		document.body.textContent.includes("\u202e"), document.documentElement.scrollWidth <= innerWidth].join("|"))</script>`
	var strays atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			fmt.Fprint(w, unguarded+probe)
		} else if r.URL.Path != "/favicon.ico" {
			strays.Add(1)
		}
	}))
	defer server.Close()
	dom, err := exec.CommandContext(t.Context(), "chromium", "--headless", "--no-sandbox", "--disable-gpu", "--no-first-run", "--no-proxy-server",
		"--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--user-data-dir="+t.TempDir(), "--dump-dom", server.URL).Output()
	scenariotest.Must(t, err)
	if want := "facts|✗ Proofmark: blocked|1|true|true|added run|true|false|true"; !strings.Contains(string(dom), want) || strays.Load() > 0 || unguarded == page.String() {
		_, body, _ := strings.Cut(string(dom), "<body>")
		t.Errorf("after %d stray requests, want %q in %.500s", strays.Load(), want, body)
	}
}

func TestAControlThatDidItsJobNeverReadsFailed(t *testing.T) {
	t.Parallel()
	r := verify.Result{Verdict: verify.Pass, Steps: []verify.Step{{Kind: "control", Command: "go test", Outcome: verify.StepNoticed, ExitCode: 1, Tests: verify.TestTotals{Failed: 2}}}}
	var page strings.Builder
	scenariotest.Must(t, report.HTML(&page, r))
	for _, got := range append(bothForms(t, r), page.String()) {
		if strings.Contains(strings.ReplaceAll(got, "refuted or failed", ""), "failed") || !strings.Contains(got, "noticed") {
			t.Errorf("got\n%s", got)
		}
	}
}
