package glmhammer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
)

// planCritics reads one round; round 0 is a blueprint run, which has none.
func (f *folder) planCritics(round int, log dispatchLog) []claims.Receipt {
	if round == 0 {
		return nil
	}
	var receipts []claims.Receipt
	for _, j := range planJudges {
		name := fmt.Sprintf("%s%d/%s", roundFolder, round, j.file)
		receipts = append(receipts, f.receipt(j, claims.JudgesPlan, name, log, strconv.Itoa(round)))
	}
	return receipts
}

// roundOf is the round that a plan critic's receipt belongs to, or 0 for any other name.
func roundOf(name string) int {
	below, isRound := strings.CutPrefix(name, roundFolder)
	number, file, _ := strings.Cut(below, "/")
	if !isRound || !slices.ContainsFunc(planJudges, func(j judge) bool { return j.file == file }) {
		return 0
	}
	round, _ := strconv.Atoi(number)
	return max(round, 0)
}

// lastRound is the run's last round of plan critics, or 0 if it had none. The log tells it by order, because an
// earlier run's higher rounds linger; a round that the log does not know is told by its number.
func (h *history) lastRound(s span, now, before *folder, log dispatchLog) int {
	last, lastLine := 0, claims.Place{}
	logged := map[int]bool{}
	for _, d := range log.dispatches {
		// One prompt can point at the round before its own.
		if round := roundOf(d.receipt); round > 0 && (d.place != lastLine || round > last) {
			logged[round] = true
			last, lastLine = round, d.place
		}
	}
	consider := func(name string, entry change.Entry) {
		if round := roundOf(name); !logged[round] && entry.Kind != change.Absent && entry.ID != before.entries[name].ID {
			last = max(last, round)
		}
	}
	for name, entry := range now.entries {
		consider(name, entry)
	}
	for _, commit := range s.commits {
		for _, file := range commit.Paths {
			if name, below := h.root.nameOf(file); below && roundOf(name) > 0 {
				consider(name, h.In(commit.Tree).Entry(file))
			}
		}
	}
	return last
}
