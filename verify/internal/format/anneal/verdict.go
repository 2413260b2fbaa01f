package anneal

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

var (
	verdictLine = regexp.MustCompile(`(?i)^[^\pL\d]*((?:overall|final)(?: verdict| result| status)?|(?:hephaestus |validation )?(?:verdict|result))\s*(?:[:|—–-]\s*(.*))?$`)
	firstWord   = regexp.MustCompile(`(?i)\pL+(?:\s*[/|]\s*FAIL)?`)
	// looseVerdict gives a verdict without its label, and criterionFails a failure in a list. Both need capitals.
	looseVerdict   = regexp.MustCompile(`(?:^[^\pL\d]*(?:(?i:status|outcome):[^\pL\d]*)?|\b[Vv]erdict is )(PASS|FAIL|PARTIAL)(?:ED)?[^\pL\d]*$`)
	criterionFails = regexp.MustCompile(`(?:^|[:—–-] )[^\pL\d` + "`" + `]*(FAIL(?:ED)?|NOT MET)(?:$|[.:]| [(—–-])`)

	conclusions   = markdown.Vocabulary{"verdict", "summary", "conclusion", "result", "overall", "journey"}
	resultColumns = markdown.Vocabulary{"result", "verdict", "status", "met", "satisfied", "pass fail"}
)

func isVerdict(file string) bool {
	return slices.Contains([]string{"verdict.md", "report.md"}, strings.ToLower(path.Base(file)))
}

func verdictWord(text string) string {
	word := strings.ToUpper(cmp.Or(firstWord.FindString(text), text))
	if word == "PASSED" {
		return "PASS"
	}
	return word
}

// verdictFile gathers what a verdict.md says. It has no fixed layout, and single checks pass in one that fails.
type verdictFile struct {
	report
	// overall verdicts say that they are; plain ones only stand where an overall one would.
	overall, plain []claims.Statement
	// loose verdicts count only where there is no other.
	loose    []claims.Statement
	headings int
	section  string
}

func readVerdict(file string, document *markdown.Node) report {
	v := verdictFile{report: report{path: file, isProse: true}}
	document.Walk(func(node *markdown.Node) bool {
		switch node.Kind {
		case markdown.Code, markdown.Quote:
			return false
		case markdown.Heading:
			v.headings++
			v.section = node.Text
		case markdown.Table:
			v.readTable(node)
			return false
		default:
		}
		for _, line := range node.Lines {
			v.readLine(statedAt(v.path, line.Text, line.Number), node)
		}
		return true
	})
	v.verdicts = v.plain
	if len(v.plain) == 0 {
		v.verdicts = v.loose
	}
	if len(v.overall) > 0 {
		v.verdicts = v.overall
		for _, said := range v.plain {
			v.readResult(said)
		}
	}
	build := statedBuild{path: file}
	build.read(document, false)
	v.build = build.command
	if nonZero.MatchString(build.exit.Text) {
		v.fail(build.exit, "the build's exit code")
	}
	return v.report
}

func statedAt(file, text string, line int) claims.Statement {
	return claims.Statement{Text: text, Place: claims.Place{Path: file, Line: line}}
}

func (v *verdictFile) readLine(line claims.Statement, node *markdown.Node) {
	v.cited = append(v.cited, citedIn(line, node.Kind == markdown.Row || markdown.Vocabulary{"evidence"}.Is(node.Label))...)
	match := verdictLine.FindStringSubmatch(line.Text)
	if match == nil {
		v.readUnlabelled(line, node)
		return
	}
	said := statedAt(v.path, match[2], line.Place.Line)
	if said.Text == "" && len(node.Children) > 0 {
		said = statedAt(v.path, node.Children[0].Text, node.Children[0].Line)
	}
	switch word := verdictWord(said.Text); {
	case !knownVerdicts.Starts(word) && (match[2] == "" || !strings.Contains(said.Text, word) || word == ""):
	case !knownVerdicts.Starts(word) && node.Level == 1 && said.Text != strings.ToUpper(said.Text): // A title, such as "Verdict: CLI flags".
	case !knownVerdicts.Starts(word) && !failed.Starts(word) && strings.EqualFold(match[1], "result"): // An observation, such as "HTTP 200".
	case markdown.Vocabulary{"overall", "final"}.Starts(match[1]):
		v.overall = append(v.overall, said)
	case v.headings <= 1 || conclusions.Starts(v.section):
		v.plain = append(v.plain, said)
	default:
		v.readResult(said)
	}
}

func (v *verdictFile) readUnlabelled(line claims.Statement, node *markdown.Node) {
	if match := looseVerdict.FindStringSubmatch(line.Text); match != nil && (v.headings <= 1 || (markdown.Vocabulary{"verdict", "conclusion"}).Starts(v.section)) {
		v.loose = append(v.loose, statedAt(v.path, match[1], line.Place.Line))
	}
	if match := criterionFails.FindStringSubmatch(line.Text); match != nil && node.Kind == markdown.Item && (markdown.Vocabulary{"criteria"}).In(v.section) {
		v.readResult(statedAt(v.path, match[1], line.Place.Line))
	}
}

// knownVerdicts count in any letter case. Any other word is a verdict only in capitals.
var knownVerdicts = markdown.Vocabulary{"pass", "fail", "failed", "partial", "not", "blocked", "incomplete", "inconclusive", "conditional"}

func (v *verdictFile) readResult(said claims.Statement) {
	if (markdown.Vocabulary{"as expected", "as intended"}).In(said.Text) {
		return
	}
	if (markdown.Vocabulary{"fail", "failed", "not met", "unmet"}).Starts(said.Text) || failed.Is(said.Text) {
		v.fail(said, "a check whose result is")
	}
}

func (v *verdictFile) readTable(table *markdown.Node) {
	for _, row := range table.Children {
		v.readLine(statedAt(v.path, row.Text, row.Line), row)
		for i, cell := range row.Cells {
			if resultColumns.Is(table.Cells[i]) {
				v.readResult(statedAt(v.path, cell, row.Line))
			}
		}
	}
}
