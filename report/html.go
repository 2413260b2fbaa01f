package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/report/internal/columns"
	"github.com/proofmark/proofmark/verify"
)

//go:embed page.html
var pageText string

// The template escapes every text for its place. "plain" also drops what could reorder or hide the text around it.
var pageTemplate = template.Must(template.New("page").Funcs(template.FuncMap{
	"plain":    Plain,
	"clip":     func(text string) string { return columns.Clip(Plain(text), longestCode) },
	"standing": func(s verify.Standing) badge { return badgeOf(standingStatus(s)) },
	"receipt":  func(r verify.Receipt) badge { return badgeOf(receiptStatus(r)) },
	"role":     roleName,
	"ending":   func(s verify.Step) badge { return badgeOf(stepStatus(s)) },
	"facts":    stepFacts,
	"tail":     func(text string) string { return tail(text, logLines) },
}).Parse(pageText))

const (
	longestCode = 2000
	logLines    = 200
)

// badge is a status as the page shows it.
type badge struct{ Class, Words string }

var badgeClasses = map[look]string{seenLook: "good", saidLook: "said", failedLook: "bad", partlyLook: "warn", warningLook: "warn"}

func badgeOf(s status) badge { return badge{badgeClasses[s.look], joinKnown(" ", s.symbol, s.words)} }

type (
	htmlPage struct {
		verify.Result
		Title, Count                           badge
		Mode, Rest, Why, Execution, Provenance string
		Sections                               []htmlFindings
		Plans                                  []htmlRun
		Files                                  []htmlFile
	}
	htmlFindings struct {
		Title, Class string
		Open         bool
		Findings     []htmlFinding
	}
	htmlFinding struct {
		verify.Finding
		Place, Anchor string
	}
	htmlRun struct {
		verify.Run
		Count string
		Rows  []htmlTask
	}
	htmlTask struct {
		verify.Task
		Status, Lines badge
		Detail        string
		Open          bool
	}
	htmlFile struct {
		Path, Status, Omitted string
		Count                 badge
		Open                  bool
		Rows                  []htmlRow
	}
	htmlRow struct {
		verify.DiffRow
		// Kind is "added", "removed", "gap" or empty.
		Kind, Anchor string
		Line         *verify.Line
	}
)

// HTML writes one page that needs no other file and runs no script.
func HTML(w io.Writer, r verify.Result) error {
	proofs := proofsOf(r)
	page := htmlPage{
		Result: r, Title: badgeOf(verdictStatus(r)), Count: badgeOf(proofs.count()), Mode: modeLine(r), Rest: proofs.rest(),
		Why: proofs.whyUnmeasured(), Execution: joinKnown(" ", execution(r), projects(r), newTests(r)), Provenance: provenance(r),
	}
	anchors := map[linePlace]string{}
	page.Files = htmlFiles(r, proofs.blocked, anchors)
	for _, section := range []htmlFindings{{Title: "block", Class: "bad", Open: true}, {Title: "warn", Class: "warn", Open: true}, {Title: "note"}} {
		for _, f := range r.Findings {
			if string(f.Level) == section.Title {
				section.Findings = append(section.Findings, htmlFinding{f, place(f), anchors[linePlace{f.Path, f.Line}]})
			}
		}
		if len(section.Findings) > 0 {
			section.Title = words.Count(len(section.Findings), strings.Replace(section.Title, "warn", "warning", 1))
			page.Sections = append(page.Sections, section)
		}
	}
	for i, run := range r.Runs {
		shown := htmlRun{Run: run, Count: taskCount(run.Tasks)}
		for _, task := range proofs.rows(i, run) {
			shown.Rows = append(shown.Rows, htmlTask{task.Task, badgeOf(task.status()), badgeOf(task.proof()), joinKnown(" · ", taskDetail(task.Task), task.reach()), task.speaks()})
		}
		page.Plans = append(page.Plans, shown)
	}
	return pageTemplate.Execute(w, page)
}

type linePlace struct {
	path string
	line int
}

// htmlFiles lays each line's state on the diff, and notes where each line can be linked to.
func htmlFiles(r verify.Result, blocked bool, anchors map[linePlace]string) (files []htmlFile) {
	lines, tallies := map[linePlace]*verify.Line{}, map[string]tally{}
	for i, line := range r.Lines {
		lines[linePlace{line.Path, line.Line}], tallies[line.Path] = &r.Lines[i], tallies[line.Path].with(line)
	}
	for i, diff := range withLinesOf(r) {
		count := tallies[diff.Path]
		file := htmlFile{Path: diff.Path, Status: diff.Status, Omitted: diff.Omitted, Count: badgeOf(proofs{whole: count, blocked: blocked}.count())}
		file.Open = count.all > 0 || slices.ContainsFunc(r.Findings, func(f verify.Finding) bool { return f.Path == diff.Path })
		for _, row := range diff.Rows {
			at := linePlace{diff.Path, row.New}
			shown := htmlRow{DiffRow: row, Line: lines[at], Kind: map[[2]bool]string{{false, true}: "added", {true, false}: "removed", {}: "gap"}[[2]bool{row.Old > 0, row.New > 0}]}
			if row.New > 0 {
				shown.Anchor = fmt.Sprintf("f%dl%d", i, row.New)
				anchors[at] = shown.Anchor
			}
			file.Rows = append(file.Rows, shown)
		}
		files = append(files, file)
	}
	return files
}

// withLinesOf is the diff. Results that were joined from shards have none, and show their lines of logic alone.
func withLinesOf(r verify.Result) (diffs []verify.FileDiff) {
	if len(r.Diff) > 0 {
		return r.Diff
	}
	for _, line := range r.Lines {
		if len(diffs) == 0 || diffs[len(diffs)-1].Path != line.Path {
			diffs = append(diffs, verify.FileDiff{Path: line.Path})
		}
		last := &diffs[len(diffs)-1]
		last.Rows = append(last.Rows, verify.DiffRow{New: line.Line, Text: line.Code})
	}
	return diffs
}
