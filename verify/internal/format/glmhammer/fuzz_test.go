package glmhammer

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/fuzztest"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

func linesOf(text string) []logLine { return slices.Collect(splitLog("log.jsonl", []byte(text))) }

func FuzzJournal(f *testing.F) {
	f.Add(`{"atMs":1,"payload":{"planSha256":"ab"},"runId":"r","type":"ROUTER_ARMED"}` + "\n\n" +
		`{"atMs":2,"payload":{"evidencePath":".glm-hammer/evidence/reviews/qa.md","receiptSha256":"cd"},"runId":"r","type":"CORE_DISPATCH_COMPLETED"}` + "\n")
	f.Add(`{"payload":{"head":"a","snapshotSha256":"b"},"runId":"s","type":"SOURCE_REVIEW_SNAPSHOT_RECORDED"}` + "\n" +
		`{"runId":"s","type":"RUN_ENDED_UNVERIFIED"}` + "\n" + `{"at`)
	f.Fuzz(func(t *testing.T, text string) {
		type journal struct {
			events []event
			faults []claims.Statement
		}
		read, _ := fuzztest.File(t, text, func(text string) (journal, error) {
			var now folder
			events := now.parseJournal(linesOf(text))
			return journal{events, now.Unreadable}, nil
		})
		lines := linesOf(text)
		if lost := len(lines) - len(read.events); len(read.faults) == 0 && lost > 0 && (lost > 1 || !lines[len(lines)-1].torn) {
			t.Errorf("%d lines are passed over in silence", lost)
		}
		state := runState{RunID: "r", PlanSha256: "ab"}
		log := dispatchLog{events: eventsOfRun(read.events, state)}
		if len(log.events) == 0 && len(read.events) > 0 {
			t.Error("no event belongs to the run")
		}
		log.unfinished(state)
		log.reviewedHead()
	})
}

func FuzzLedger(f *testing.F) {
	f.Add(`{"t":1,"desc":"a","paths":["tasks/task-1/validator.md","C:\\r\\.glm-hammer\\evidence\\reviews\\QA.md),"]}` + "\njunk\n" +
		`{"t":2e3,"paths":["evidence/critics/round-2/coverage-critic.md","../a.md"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		dispatches, _ := fuzztest.File(t, text, func(text string) ([]dispatch, error) { return parseLedger(linesOf(text)), nil })
		for _, d := range dispatches {
			if !strings.HasPrefix(d.receipt, evidenceFolder) || !isMarkdown(d.receipt) || d.place.Line == 0 {
				t.Errorf("%+v is no receipt's dispatch", d)
			}
		}
	})
}

func FuzzState(f *testing.F) {
	f.Add("{\n\"status\": \"Awaiting_User\",\n\"plan\": \"C:\\\\r\\\\docs\\\\glm-hammer\\\\plans\\\\a.md\",\n\"reviews\": {\"qa\": \"fail\"}, \"critics\": {}}")
	f.Add("{\"verification\": \"unverified\", \"reviews\": 3,\n\"runId\": null,}")
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = fuzztest.File(t, text, func(text string) ([]claims.Statement, error) {
			var now folder
			state := runState{source: jsonFile{stateFile, markdown.Text([]byte(text))}}
			state.source.decode(&now.Files, &state)
			if len(now.Unreadable) == 0 && !json.Valid([]byte(state.source.text)) {
				t.Error("what is not JSON was not refused")
			}
			return append(state.unfinished(), append(now.Unreadable, claims.Statement{Text: planPath(state.Plan)})...), nil
		})
	})
}

func FuzzSeal(f *testing.F) {
	const plan = plansFolder + "/a.md"
	f.Add("{\n\""+plan+"\": {\"sha256\": \"AB\", \"planSha256\": \"ab\"},\n\"b.md\": 1}", strictPlan)
	f.Add(`{"/r/`+plansFolder+`/A.md": {"sha256": "ab"}, "`+plansFolder+`/b.md": {"sha256": "cd"}}`, "### Task 2: A")
	f.Fuzz(func(t *testing.T, text, planText string) {
		_, _ = fuzztest.File(t, text, func(text string) (*claims.Seal, error) {
			var now folder
			var written map[string]seal
			source := jsonFile{sealFile, markdown.Text([]byte(text))}
			source.decode(&now.Files, &written)
			return seals{byPlan(written), source, len(now.Unreadable) == 0}.of(plan, []byte(planText)), nil
		})
	})
}
