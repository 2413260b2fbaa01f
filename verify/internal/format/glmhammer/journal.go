package glmhammer

import (
	"encoding/json"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
)

type event struct {
	Type    string
	RunID   string
	AtMs    float64
	Payload struct{ EvidencePath, ReceiptSha256, PlanSha256, Head, SnapshotSha256 string }
	place   claims.Place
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
	return []claims.Statement{format.Say(last.place, "the run's journal ends with %q: its user ended it without verification", last.Type)}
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
