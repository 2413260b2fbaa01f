package github

import (
	"fmt"
	"slices"
	"strings"

	gh "github.com/google/go-github/v60/github"

	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

var annotationLevels = map[verify.Level]string{verify.Block: "failure", verify.Warn: "warning", verify.Note: "notice"}

type spot struct {
	path string
	line int
}

// annotations marks each finding, and then the unproven lines that no finding marks.
func annotations(result verify.Result) []*gh.CheckRunAnnotation {
	var all []*gh.CheckRunAnnotation
	add := func(path string, first, last int, level verify.Level, title, text string) {
		all = append(all, &gh.CheckRunAnnotation{
			Path: &path, StartLine: &first, EndLine: &last, AnnotationLevel: gh.String(annotationLevels[level]),
			Title: &title, Message: gh.String(cut(text, annotationBytes)),
		})
	}
	marked := map[spot]bool{}
	for _, finding := range result.Findings {
		if finding.Path != "" && len(all) < mostAnnotations {
			line := max(finding.Line, 1)
			marked[spot{finding.Path, line}] = true
			add(finding.Path, line, line, finding.Level, findingTitle(finding), findingText(finding))
		}
	}
	ranges := unprovenRanges(result.Lines, marked)
	for _, lines := range ranges[:min(len(ranges), mostAnnotations-len(all))] {
		title, text := rangeText(lines)
		add(lines[0].Path, lines[0].Line, lines[len(lines)-1].Line, verify.Note, title, text)
	}
	return all
}

// unprovenRanges joins the neighbours among the lines that are only run or never run. No range has a marked line in it.
func unprovenRanges(lines []verify.Line, marked map[spot]bool) (ranges [][]verify.Line) {
	open := false
	for _, line := range lines {
		at := spot{line.Path, line.Line}
		if marked[at] || line.Line < 1 || line.State != verify.LineRun && line.State != verify.LineUnrun {
			open = false
			continue
		}
		if last := len(ranges) - 1; open && continues(ranges[last], line, marked) {
			ranges[last] = append(ranges[last], line)
		} else {
			ranges = append(ranges, []verify.Line{line})
		}
		open, marked[at] = true, true
	}
	return ranges
}

// continues lets a range pass over the few lines, such as a brace and a comment, that stand between two lines of logic.
func continues(lines []verify.Line, next verify.Line, marked map[spot]bool) bool {
	const mostBetween = 3
	last := lines[len(lines)-1]
	between := next.Line - last.Line - 1
	if next.Path != last.Path || next.State != last.State || next.Function != last.Function || between < 0 || between > mostBetween {
		return false
	}
	for line := last.Line + 1; line < next.Line; line++ {
		if marked[spot{next.Path, line}] {
			return false
		}
	}
	return true
}

// rangeText lists the lines, since the range may hold others of which nothing is said.
func rangeText(lines []verify.Line) (title, text string) {
	const mostListed = 20
	title, rows := "Proofmark: never run", []string{"No check runs:"}
	if lines[0].State == verify.LineRun {
		title, rows = "Proofmark: only run", []string{"Checks run this, and none notices a wrong edit:"}
	}
	for _, line := range lines[:min(len(lines), mostListed)] {
		row := fmt.Sprintf("line %d: %s", line.Line, oneLine(line.Code))
		if line.State == verify.LineRun && line.Edit != "" {
			row += "  →  " + oneLine(line.Edit)
		}
		if line.State == verify.LineRun && line.Test != "" {
			row += "  (run by " + oneLine(line.Test) + ")"
		}
		rows = append(rows, row)
	}
	if len(lines) > mostListed {
		rows = append(rows, fmt.Sprintf("… and %d more", len(lines)-mostListed))
	}
	return title, report.Plain(strings.Join(rows, "\n"))
}

func oneLine(text string) string {
	const mostBytes = 300
	return cut(strings.TrimSpace(strings.ReplaceAll(report.Plain(text), "\n", " ")), mostBytes)
}

func findingTitle(finding verify.Finding) string {
	return "Proofmark: " + finding.Rule
}

func findingText(finding verify.Finding) string {
	if waiver := finding.Waiver; waiver != nil {
		finding.Remedy = fmt.Sprintf("Waived by %s: %s", waiver.By, waiver.Reason)
	}
	// The annotation stands under the line itself, so only the edit is missing.
	edit := slices.IndexFunc(finding.Excerpts, func(e verify.Excerpt) bool { return e.Label == "after" })
	if finding.Rule == verify.LineRule && edit >= 0 {
		finding.Message += "\nThe wrong edit that no check notices: " + oneLine(finding.Excerpts[edit].Text)
	}
	return strings.TrimSpace(report.Plain(finding.Message) + "\n" + report.Plain(finding.Remedy))
}
