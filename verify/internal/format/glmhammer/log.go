package glmhammer

import (
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
)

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
			journaled = append(journaled, dispatch{receiptName(e.Payload.EvidencePath), e.AtMs, e.Payload.ReceiptSha256, e.line.place})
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

// receiptName reads a path that a hook scraped from a prompt, perhaps with whatever came after it.
func receiptName(written string) string {
	name := strings.ToLower(strings.ReplaceAll(written, `\`, "/"))
	if _, below, found := strings.Cut(name, "/"+evidenceFolder); found {
		name = below
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(name, evidenceFolder), ".md")
	return path.Clean(evidenceFolder + name + ".md")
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
