package anneal

import (
	"strings"
	"testing"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

func TestAnObservedResultIsNoVerdict(t *testing.T) {
	t.Parallel()
	for result, want := range map[string]int{"HTTP 200": 1, "OK": 1, "FAIL": 2, "PARTIAL": 2, "ERROR": 2} {
		document, err := markdown.Parse([]byte("# Trial\n\n**Verdict:** PASS\n\n## Journey\n\n- Result: " + result + "\n"))
		if err != nil {
			t.Fatal(err)
		}
		if got := readVerdict("verdict.md", document).verdicts; len(got) != want {
			t.Errorf("%q: verdicts = %v, want %d", result, got, want)
		}
	}
}

func TestSayingThatNothingFailedIsNoFailure(t *testing.T) {
	t.Parallel()
	for cause, want := range map[string]int{"No failures.": 0, "nil": 0, "No module named app": 1} {
		reply, err := parseXML("run.xml", "<fail_root_cause>"+cause+"</fail_root_cause>")
		if err != nil {
			t.Fatal(err)
		}
		if got := readReply("run.xml", "", reply).failures; len(got) != want {
			t.Errorf("%q: failures = %v, want %d", cause, got, want)
		}
	}
}

func TestWhatProseCites(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"No errors in `build.log`; see ./step-01-a.txt.":             "build.log ./step-01-a.txt",
		"Odd input (e.g. none) is refused: step-02-2.5km.txt":        "step-02-2.5km.txt",
		`Saved as C:\app\e2e-evidence\hephaestus\out.txt`:            "/app/e2e-evidence/hephaestus/out.txt",
		"Files are named step-01.txt, step-02.txt and so on.":        "",
		"One file a step, e.g. `step-09-x.png`. See build.log":       "build.log",
		"See e2e-evidence/hephaestus/step-NN-x.txt or step-0*.png":   "",
		"There is no step-04-ui.png; step-05-ui.png was not taken.":  "",
		"It wrote docs/step-1.md, npm-build.log, .anneal/state.json": "",
	} {
		var got []string
		for _, cited := range citedIn(claims.Statement{Text: text}, false) {
			got = append(got, cited.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q cites %q, want %q", text, got, want)
		}
	}
}

func TestTheBuildOfAVerdict(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"## Build\n`go vet ./...` ended with exit code 1. Log: `build.log`":         "go vet ./...: 1",
		"## 1. Build\n### Output\n```\n$ make\n$ echo $?\n2\n```":                   "make: 2",
		"## Build\n```\n$ go build .\nexit 0\n$ ./greet\nexit 2\n```":               "go build .: 0",
		"## Build\n```\n$ make\nok: bad input gives exit 2\n```":                    "make: ",
		"## Build\n```sh\ncd web\nnpm ci\nnpm run build\n```":                       "cd web && npm run build: ",
		"**Build:**\n```\n[10:02] $ cargo build\n[10:03] exit 101\n```":             "cargo build: 101",
		"- Build command: `just all`\n- Build exit code: 1":                         "just all: 1",
		"## Build\n| Command | Exit code |\n|-|-|\n| `npm run build` | 1 |":         "npm run build: 1",
		"| Step | Exit |\n|-|-|\n| Build | 0 |\n| Bad flag | 2 |":                   ": 0",
		"## Build\nThere is no `npm run build`, so `node --check a.js` ran instead": "node --check a.js: ",
		"## Build\nIt exited 0.\n## Runtime\n```\n$ go test\nexit 2\n```":           ": 0",
		"## Build errors are reported\nA bad file: exit 2":                          ": ",
		"## Build and run\nA bad flag: exit 2":                                      ": ",
	} {
		document, err := markdown.Parse([]byte("# Build a greeter\n\n" + text + "\n"))
		if err != nil {
			t.Fatal(err)
		}
		var build statedBuild
		build.read(document, false)
		if got := build.command.Text + ": " + build.exit.Text; got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestBareMarkupIsText(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"a < b", "greet <name> </dev/null", "cat <<EOF", "x[y[0]]>1", "Vec<String> </p>", "<?php <-ch"} {
		root, err := parseXML("run.xml", `<?xml version="1.0"?><!-- a --flag --><build note="a<b" exit_code="1"><command>`+command+"</command></build>")
		if err != nil {
			t.Fatalf("%q: %v", command, err)
		}
		if read := readReply("run.xml", "", root); read.build.Text != command || len(read.failures) != 1 {
			t.Errorf("%q gives %q and %v", command, read.build.Text, read.failures)
		}
	}
	if _, err := parseXML("run.xml", "<anneal_run><verdict>PASS</verdict>"); err == nil {
		t.Error("a file that is cut short is read")
	}
}

func TestAFailedCheckUnderAPass(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]int{
		"## Success criteria\n- It shouts: FAIL":                     1,
		"## Success criteria\n- It prints: `FAIL`":                   0,
		"## History\n- First attempt: FAIL":                          0,
		"## Refusal\nResult: failed":                                 1,
		"## Refusal\nResult: failed with a usage error, as expected": 0,
	} {
		document, err := markdown.Parse([]byte("# Trial\n\nVerdict: PASS\n\n" + text + "\n"))
		if err != nil {
			t.Fatal(err)
		}
		if got := readVerdict("verdict.md", document).failures; len(got) != want {
			t.Errorf("%q: failures = %v, want %d", text, got, want)
		}
	}
}

func TestInventoryLayouts(t *testing.T) {
	t.Parallel()
	for _, line := range []string{"1,149 build.log", "| `build.log` | 1149 |", "- build.log (1,149 bytes)"} {
		got := readInventory(line)
		if len(got) != 1 || got[0].file != "build.log" || !hasSize(make([]byte, 1149), got[0].size) || hasSize(make([]byte, 149), got[0].size) {
			t.Errorf("%q lists %v", line, got)
		}
	}
}
