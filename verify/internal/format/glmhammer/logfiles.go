package glmhammer

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// maxLogLines is the most lines that one run may add to a log.
const maxLogLines = 100_000

type logLine struct {
	text  string
	place claims.Place
	// torn is a last line without a line end, which a hook may have been writing.
	torn bool
}

// newLines are the lines of a log that earlier runs did not write. kept counts those that they did.
func newLines(now, before *folder, name string) (lines []logLine, kept int) {
	old, _ := before.Bytes(before.path(name))
	earlier := map[string]int{}
	for line := range splitLog(before.path(name), old) {
		earlier[line.text]++
	}
	data, _ := now.Bytes(now.path(name))
	for line := range splitLog(now.path(name), data) {
		switch {
		case earlier[line.text] > 0 || before.leftLines[line.text]:
			earlier[line.text]--
			kept++
		case len(lines) == maxLogLines:
			now.Refuse(line.place, "the run adds more than the limit of %d lines to it", maxLogLines)
			return nil, 0
		default:
			lines = append(lines, line)
		}
	}
	return lines, kept
}

// splitLog leaves out blank lines.
func splitLog(file string, data []byte) iter.Seq[logLine] {
	return func(yield func(logLine) bool) {
		place := claims.Place{Path: file}
		for line := range strings.Lines(markdown.Text(data)) {
			place.Line++
			if text := strings.TrimSpace(line); text != "" && !yield(logLine{text, place, !strings.HasSuffix(line, "\n")}) {
				return
			}
		}
	}
}

func joinLines(lines []logLine) (data []byte) {
	for _, line := range lines {
		data = append(data, line.text+"\n"...)
	}
	return data
}

// ledgerKeeps is how many lines the harness keeps when it cuts its ledger short.
const ledgerKeeps = 200

func readLedger(now, before *folder) (dispatches []dispatch, cutShort bool) {
	lines, kept := newLines(now, before, ledgerFile)
	return parseLedger(lines), kept == 0 && len(lines) >= ledgerKeeps
}

// parseLedger passes over lines that it cannot read, as the harness does.
func parseLedger(lines []logLine) (dispatches []dispatch) {
	for _, line := range lines {
		var entry struct {
			T     float64
			Paths []string
		}
		if json.Unmarshal([]byte(line.text), &entry) != nil {
			continue
		}
		for _, written := range entry.Paths {
			if name := receiptName(written); isJudged(name) {
				dispatches = append(dispatches, dispatch{receipt: name, atMs: entry.T, place: line.place})
			}
		}
	}
	return dispatches
}

type event struct {
	Type    string
	RunID   string
	AtMs    float64
	Payload struct{ EvidencePath, ReceiptSha256, PlanSha256, Head, SnapshotSha256 string }
	line    logLine
}

func readJournal(now, before *folder) []event {
	lines, _ := newLines(now, before, journalFile)
	return now.parseJournal(lines)
}

func (f *folder) parseJournal(lines []logLine) (events []event) {
	for _, line := range lines {
		e := event{line: line}
		if json.Unmarshal([]byte(line.text), &e) == nil && e.Type != "" {
			events = append(events, e)
		} else if !line.torn {
			f.Refuse(line.place, "the line %.60q is not a journal event", line.text)
			return nil
		}
	}
	return events
}

// eventsOfRun leaves out other plans' runs. A run that was armed anew for the same plan is still the same run.
func eventsOfRun(events []event, state runState) []event {
	if len(events) == 0 {
		return nil
	}
	ids := map[string]bool{state.RunID: true}
	if !slices.ContainsFunc(events, func(e event) bool { return e.RunID == state.RunID }) {
		ids[events[len(events)-1].RunID] = true
	}
	for _, e := range events {
		if state.PlanSha256 != "" && e.Payload.PlanSha256 == state.PlanSha256 {
			ids[e.RunID] = true
		}
	}
	return slices.DeleteFunc(events, func(e event) bool { return !ids[e.RunID] })
}

// unfinished reports a journal that ends with the user's override, unless the state says so itself or judges were
// called after it.
func (l dispatchLog) unfinished(state runState) []claims.Statement {
	if len(l.events) == 0 || len(state.unfinished()) > 0 {
		return nil
	}
	last := l.events[len(l.events)-1]
	resumed := slices.ContainsFunc(l.dispatches, func(d dispatch) bool { return d.atMs > last.AtMs })
	if last.Type != "RUN_ENDED_UNVERIFIED" || resumed {
		return nil
	}
	return []claims.Statement{format.Say(last.line.place, "the run's journal ends with %q: its user ended it without verification", last.Type)}
}

// reviewedHead is the commit that was checked out for the last reviews. It is empty if two reviews saw different
// source on that one commit, which shows that work was uncommitted.
func (l dispatchLog) reviewedHead() string {
	head, snapshot, moved := "", "", false
	for _, e := range l.events {
		if e.Type == "SOURCE_REVIEW_SNAPSHOT_RECORDED" {
			moved = e.Payload.Head == head && (moved || e.Payload.SnapshotSha256 != snapshot)
			head, snapshot = e.Payload.Head, e.Payload.SnapshotSha256
		}
	}
	if moved {
		return ""
	}
	return head
}
