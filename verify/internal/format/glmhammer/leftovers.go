package glmhammer

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/markdown"
	"github.com/proofmark/proofmark/verify/internal/pack/packform"
)

// leftovers are what earlier runs left in a folder that git never saw.
type leftovers struct {
	// files has the sign by which each was told, by name.
	files map[string]string
	lines map[string]bool
}

// openBefore is open for the tree before a run, together with the leftovers.
func (h *history) openBefore(tree *change.Tree) *folder {
	before := h.open(tree)
	before.leftLines = h.left.lines
	if len(h.left.files) > 0 {
		now := h.open(h.Head)
		for name := range h.left.files {
			before.entries[name] = now.entries[name]
		}
	}
	return before
}

func (h *history) findLeftovers(now *folder, plan string, state runState, local format.Local) leftovers {
	left := leftovers{map[string]string{}, map[string]bool{}}
	base := h.open(h.MergeBase)
	packedAs := h.readOtherPacks(plan, local.Packs, left.lines)
	earlierPlans := now.seals().strayRuns(base.seals(), plan)
	var began time.Time
	ledgerTells := false
	if earlierPlans > 0 {
		began = h.began(now, plan, local)
		ledgerTells = disownLedger(now, base, began, earlierPlans, left.lines)
		disownJournal(now, base, plan, state, left.lines)
	}
	all := readLog(now, base, state)
	h.left = left
	own := readLog(now, h.openBefore(h.MergeBase), state)
	for name, entry := range now.entries {
		if !isReceipt(name) {
			continue
		}
		data, _ := now.Bytes(entry.Path)
		_, logged := all.latest[name]
		_, ownLogged := own.latest[name]
		modified := local.Modified(entry.Path)
		// The same commands can print the same record again.
		switch folder := packedAs[packform.Digest(data)]; {
		case folder != "" && name != recordFile:
			left.files[name] = fmt.Sprintf("it is packed in %q", folder)
		case ownLogged && (ledgerTells || state.RunID != "" && own.latest[name].digest != ""):
		case modified.Before(began):
			left.files[name] = "it was written before this plan was"
		case logged && !ownLogged && len(own.dispatches) > 0 && !own.gaps:
			left.files[name] = "the log has its judge in that run only"
		}
	}
	return left
}

// readOtherPacks returns the folder of every file of other plans' packs, by digest, and notes their log lines.
func (h *history) readOtherPacks(plan string, packs []packform.Stored, lines map[string]bool) map[string]string {
	packedAs := map[string]string{}
	for _, other := range packs {
		if other.Folder == packform.Folder(plan) {
			continue
		}
		for _, digest := range other.Manifest.Files {
			packedAs[digest] = other.Folder
		}
		for _, log := range []string{ledgerFile, journalFile} {
			data, _ := h.In(other.Tree).Bytes(other.Folder + "/" + log)
			for line := range strings.Lines(markdown.Text(data)) {
				lines[strings.TrimSpace(line)] = true
			}
		}
	}
	return packedAs
}

// began is a time before which the plan did not exist, or the zero time. The seal and the plan are written anew with
// every edit, so their dates say nothing of a plan that shows edits made during the work.
func (h *history) began(now *folder, plan string, local format.Local) time.Time {
	text, _ := h.In(h.Head).Bytes(plan)
	if len(h.plan(plan).Amendments) > 0 || strings.Contains(strings.ToLower(string(text)), "- [x]") {
		day, err := time.Parse(time.DateOnly, fmt.Sprintf("%.10s", path.Base(plan)))
		if err != nil || day.After(local.Modified(plan)) {
			return time.Time{}
		}
		return day.AddDate(0, 0, -1) // The name's time zone is unknown.
	}
	dates := append([]time.Time{local.Modified(now.path(sealFile)), local.Modified(plan)}, local.Authored[plan]...)
	return slices.MinFunc(dates, time.Time.Compare).Add(-format.ClockSlack)
}

// disownLedger notes the ledger lines of runs that were never packed. The ledger names no run, so one is taken to end where
// work on a plan or a task follows final reviews that are older than this plan. It says whether it found the end of
// every earlier run.
func disownLedger(now, before *folder, began time.Time, earlierPlans int, lines map[string]bool) bool {
	dispatches, _ := readLedger(now, before)
	firstOwn := 0
	for i := 1; i < len(dispatches) && earlierPlans > 0; i++ {
		last, next := dispatches[i-1], dispatches[i]
		ends := strings.HasPrefix(last.receipt, reviewFolder) && !strings.HasPrefix(next.receipt, reviewFolder) && last.place != next.place
		if ends && time.UnixMilli(int64(last.atMs)).Before(began) {
			firstOwn, earlierPlans = next.place.Line, earlierPlans-1
		}
	}
	ledger, _ := newLines(now, before, ledgerFile)
	for _, line := range ledger {
		if line.place.Line < firstOwn {
			lines[line.text] = true
		}
	}
	return earlierPlans == 0
}

// disownJournal notes the whole journal if the run was never armed.
func disownJournal(now, before *folder, plan string, state runState, lines map[string]bool) {
	text, _ := now.Bytes(plan)
	digests := append(claims.Digests(text), now.seals().byPlan[sealKey(plan)].digest())
	namesPlan := func(e event) bool {
		return e.Payload.PlanSha256 != "" && slices.Contains(digests, e.Payload.PlanSha256)
	}
	if state.RunID == "" && !slices.ContainsFunc(readJournal(now, before), namesPlan) {
		journal, _ := newLines(now, before, journalFile)
		for _, line := range journal {
			lines[line.text] = true
		}
	}
}
