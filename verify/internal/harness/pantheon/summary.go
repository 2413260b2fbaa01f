package pantheon

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// summary is an EXECUTION-SUMMARY.md of either dialect.
type summary struct {
	path   string
	status field
	// reports has the last word on each task, by its key, and order has those keys as the file has them.
	reports    map[string]report
	order      []string
	deviations []string
}

// report is the builder's word on one task.
type report struct {
	id                            string
	line                          int
	status, verification, retries field
	commit                        string
	files                         []claims.PlannedFile
}

var (
	done     = markdown.Vocabulary{"done", "completed", "complete"}
	passed   = markdown.Vocabulary{"pass", "passed"}
	underway = markdown.Vocabulary{"in progress", "skipped", "todo", "pending"}

	reportedFiles = markdown.Vocabulary{"files", "files created", "files modified", "files changed", "files deleted", "files created modified"}
	unplannedFile = regexp.MustCompile(`(?i)^\W*unplanned files?[*_]*:[*_]*(.*)`)
	pathLike      = regexp.MustCompile("`[^`]+`|[^\\s,;`]+")
	number        = regexp.MustCompile(`\d+`)
)

func parseSummary(path string, data []byte, p phasePlan) (summary, error) {
	s := summary{path: path, reports: map[string]report{}}
	doc, err := parseDocument(data)
	if err != nil {
		return s, err
	}
	s.status = fieldOf(doc.own, "execution status", "status")
	for _, task := range doc.sections {
		id := p.resolve(key(task.id))
		if _, repeated := s.reports[id]; !repeated {
			s.order = append(s.order, id)
		}
		s.reports[id] = report{
			id: task.id, line: task.Line,
			status:       fieldOf(task.Node, "status"),
			verification: fieldOf(task.Node, "verification result", "verification"),
			retries:      fieldOf(task.Node, "retries"),
			commit:       firstSpan(fieldOf(task.Node, "commit").text),
			files:        filesUnder(task.Node, reportedFiles),
		}
	}
	// A deviation is plain lines, which are often put in a code fence.
	for line := range strings.Lines(markdown.Text(data)) {
		if m := unplannedFile.FindStringSubmatch(line); m != nil {
			for _, file := range pathLike.FindAllString(markdown.Outside(m[1]), -1) {
				s.deviations = append(s.deviations, strings.TrimPrefix(strings.ReplaceAll(strings.Trim(file, "`"), `\`, "/"), "./"))
			}
		}
	}
	return s, nil
}

func firstSpan(text string) string {
	for _, span := range markdown.Spans(text) {
		if span.Code {
			return span.Text
		}
	}
	return text
}

func (r report) finished() bool { return r.status.says(done) && r.verification.says(passed) }

func (r report) retried() int {
	count, _ := strconv.Atoi(number.FindString(r.retries.text)) // No number is no retry.
	return count
}
