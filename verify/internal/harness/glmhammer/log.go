package glmhammer

import (
	"encoding/json"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// ledgerKeeps is how many lines the harness keeps when it cuts its ledger short.
const ledgerKeeps = 200

// maxLogLines is the most lines that one run may add to a log.
const maxLogLines = 100_000

// dispatchLog is what the hooks wrote down during one run: the ledger when unarmed, the journal when armed, and
// both when the run changed between the two.
type dispatchLog struct {
	// dispatches are oldest first, and latest has the last one of each receipt.
	dispatches []dispatch
	latest     map[string]dispatch
	events     []event
	// place is the log to blame for a dispatch that is not there.
	place claims.Place
	// gaps says that an honest dispatch can be absent.
	gaps bool
}

// dispatch is one call of a judge.
type dispatch struct {
	// receipt is a name below the root.
	receipt string
	atMs    float64
	// digest is what the judge wrote. The ledger does not know it.
	digest string
	place  claims.Place
}

type event struct {
	Type    string
	RunID   string
	AtMs    float64
	Payload struct{ EvidencePath, ReceiptSha256, PlanSha256, Head, SnapshotSha256 string }
	place   claims.Place
}

type logLine struct {
	text  string
	place claims.Place
	// torn is a last line without a line end, which a hook may have been writing.
	torn bool
}

func readLog(now, before *folder, state runState) dispatchLog {
	ledger, cutShort := readLedger(now, before)
	log := dispatchLog{
		events: eventsOfRun(readJournal(now, before), state),
		latest: map[string]dispatch{},
		place:  claims.Place{Path: now.path(ledgerFile)},
	}
	var journaled []dispatch
	for _, e := range log.events {
		if e.Type == "CORE_DISPATCH_COMPLETED" {
			journaled = append(journaled, dispatch{receiptName(e.Payload.EvidencePath), e.AtMs, e.Payload.ReceiptSha256, e.place})
		}
	}
	armed := state.RunID != "" || len(log.events) > 0
	if state.RunID != "" || len(journaled) > 0 {
		log.place.Path = now.path(journalFile)
	}
	log.dispatches = interleave(ledger, journaled)
	for _, d := range log.dispatches {
		log.latest[d.receipt] = d
	}
	// While a run is armed the ledger rests, and some runtimes give the journal nothing to record.
	log.gaps = len(log.dispatches) == 0 || cutShort || armed && len(journaled) == 0
	return log
}

// interleave merges two logs by time, and keeps the order within each whatever its clock did.
func interleave(a, b []dispatch) []dispatch {
	var merged []dispatch
	for len(a) > 0 && len(b) > 0 {
		if a[0].atMs > b[0].atMs {
			merged, b = append(merged, b[0]), b[1:]
		} else {
			merged, a = append(merged, a[0]), a[1:]
		}
	}
	return slices.Concat(merged, a, b)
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
			now.Refuse(line.place, fmt.Sprintf("the run adds more than the limit of %d lines to it", maxLogLines))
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

// receiptName reads a path that a hook scraped from a prompt, perhaps with whatever came after it.
func receiptName(written string) string {
	name := strings.ToLower(strings.ReplaceAll(written, `\`, "/"))
	if _, below, found := strings.Cut(name, "/"+evidenceFolder); found {
		name = below
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(name, evidenceFolder), ".md")
	return path.Clean(evidenceFolder + name + ".md")
}

func readJournal(now, before *folder) []event {
	lines, _ := newLines(now, before, journalFile)
	return now.parseJournal(lines)
}

func (f *folder) parseJournal(lines []logLine) (events []event) {
	for _, line := range lines {
		e := event{place: line.place}
		if json.Unmarshal([]byte(line.text), &e) == nil && e.Type != "" {
			events = append(events, e)
		} else if !line.torn {
			f.Refuse(line.place, fmt.Sprintf("the line %.60q is not a journal event", line.text))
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

func (l dispatchLog) backing(name string, content []byte) claims.Dispatch {
	last, found := l.latest[name]
	switch {
	case !found && l.gaps:
		return claims.Dispatch{Backing: claims.LogSilent, Log: l.place}
	case !found:
		return claims.Dispatch{Backing: claims.NotDispatched, Log: l.place}
	case last.digest != "" && !slices.Contains(claims.Digests(content), last.digest):
		return claims.Dispatch{Backing: claims.Altered, Log: last.place}
	default:
		return claims.Dispatch{Backing: claims.Dispatched, Log: last.place}
	}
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
	text := fmt.Sprintf("the run's journal ends with %q: its user ended it without verification", last.Type)
	return []claims.Statement{{Text: text, Place: last.place}}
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
