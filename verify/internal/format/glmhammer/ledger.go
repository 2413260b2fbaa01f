package glmhammer

import "encoding/json"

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
