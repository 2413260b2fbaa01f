package pantheon

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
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
	onStatusAlone                 bool
}

var (
	done     = markdown.Vocabulary{"done", "completed", "complete", "finished", "success", "fast track complete"}
	underway = markdown.Vocabulary{"in progress", "skipped", "todo", "pending"}

	troubled = slices.Concat(underway, failed, markdown.Vocabulary{"escalated"})

	fraction      = regexp.MustCompile(`^\W*(\d+) ?(?:/|of) ?(\d+)`)
	reportedFiles = markdown.Vocabulary{"files", "files created", "files modified", "files changed", "files deleted", "files created modified"}
	unplannedFile = regexp.MustCompile(`(?i)^[\W_]*unplanned files?[*_]*:[*_]*(.*)`)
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
	if len(doc.sections) == 0 {
		for _, r := range briefReports(doc.own, p) {
			s.add(r, p)
		}
	}
	for _, task := range doc.sections {
		s.add(report{
			id: task.id, line: task.Line,
			status:       fieldOf(task.Node, "status"),
			verification: resultOf(task.Node),
			retries:      fieldOf(task.Node, "retries"),
			commit:       firstSpan(fieldOf(task.Node, "commit").text),
			files:        filesUnder(task.Node, reportedFiles),
		}, p)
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

func (s *summary) add(r report, p phasePlan) {
	id := p.resolve(key(r.id))
	// The log has tasks of other phases too, and no place for a result: there, done means that the check passed.
	if s.path == progressPath && !p.has(id) {
		return
	}
	r.onStatusAlone = s.path == progressPath && r.verification.text == ""
	if _, repeated := s.reports[id]; !repeated {
		s.order = append(s.order, id)
	} else if r.status.text == "" && !failed.In(prose(r.verification.text)) {
		return // A later note on the task is no new report.
	}
	s.reports[id] = r
}

// ended holds for an execution's status such as "COMPLETED" or "All tasks done".
func (s summary) ended() bool {
	text := markdown.Outside(s.status.text)
	words := markdown.Words(text)
	if count := fraction.FindStringSubmatch(text); count != nil && count[1] != count[2] {
		return false
	}
	return s.status.says(done) || len(words) > 0 && done.Is(words[len(words)-1]) && !slices.Concat(hedged, troubled).In(text)
}

func firstSpan(text string) string {
	for _, span := range markdown.Spans(text) {
		if span.Code {
			return span.Text
		}
	}
	return text
}

func (r report) finished() bool {
	return r.status.says(done) && (r.onStatusAlone || r.verification.passes())
}

func (r report) retried() int {
	count, _ := strconv.Atoi(number.FindString(markdown.Outside(r.retries.text))) // No number is no retry.
	return count
}

// progressPath is the project's log, and all that a fast-track run has to write of its tasks.
const progressPath = ".pantheon/PROGRESS.md"

var anyStatus = slices.Concat(done, troubled)

// briefReports reads tasks that are reported in one line each: a table's row, or a bullet that opens with the id.
func briefReports(root *markdown.Node, p phasePlan) []report {
	var reports []report
	for node := range root.All() {
		switch node.Kind {
		case markdown.Table:
			for _, row := range node.Children {
				if r := rowReport(node.Cells, row); r.id != "" && r.status.text != "" {
					reports = append(reports, r)
				}
			}
		case markdown.Item:
			if r := bulletReport(node); p.has(p.resolve(key(r.id))) && r.status.text != "" {
				reports = append(reports, r)
			}
		}
	}
	return reports
}

func rowReport(columns []string, row *markdown.Node) report {
	cell := func(names ...string) field {
		if i := slices.IndexFunc(columns, markdown.Vocabulary(names).Is); i >= 0 {
			return field{row.Cells[i], row.Line}
		}
		return field{}
	}
	id := cell("id", "task id")
	if id.text == "" {
		id = cell("task")
	}
	return report{
		id: leadingID(id.text), line: row.Line,
		status: cell("status"), verification: cell("verification", "verification result", "result"), retries: cell("retries"),
		commit: firstSpan(cell("commit").text),
		files:  plan.Files(&markdown.Node{Value: cell(reportedFiles...).text, Line: row.Line}),
	}
}

func bulletReport(item *markdown.Node) report {
	r := report{id: leadingID(item.Text), line: item.Line}
	for _, word := range tokens(markdown.Mask(item.Text)) {
		// Only capitals tell a status from a word of the task's title.
		if word == key(word) && anyStatus.Is(word) {
			r.status = field{word, item.Line}
		}
	}
	return r
}

func leadingID(text string) string {
	words := tokens(text)
	if len(words) > 1 && strings.EqualFold(words[0], "task") {
		return words[1]
	}
	return token.FindString(text)
}
