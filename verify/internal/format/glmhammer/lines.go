package glmhammer

import (
	"iter"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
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
