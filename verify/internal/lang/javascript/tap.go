package javascript

import (
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

var (
	tapResult = regexp.MustCompile(`^(not )?ok \d+ - (.+?)(?: # ((?i:SKIP|TODO))\b.*)?$`)
	tapFile   = regexp.MustCompile(`^` + scriptFile + `$`)
	tapEscape = strings.NewReplacer(`\#`, "#", `\\`, `\`)
)

// readTAP reads the TAP of node --test.
func readTAP(lines []testresult.Line) testresult.Report {
	var report testresult.Report
	var groups outline
	var comments []string
	for i := 0; i < len(lines); i++ {
		l := lines[i]
		if name, ok := strings.CutPrefix(l.Text, "# Subtest: "); ok {
			// Node 18 wraps each file's tests in one named after the file.
			if groups.leave(l.Indent); !tapFile.MatchString(name) {
				groups.enter(l.Indent, tapEscape.Replace(name))
			}
			continue
		}
		if strings.HasPrefix(l.Text, "# duration_ms ") {
			report.Saw(nodeTest)
		}
		match := tapResult.FindStringSubmatch(l.Text)
		if match == nil {
			if comment, ok := strings.CutPrefix(l.Text, "# "); ok {
				comments = append(comments, comment)
			}
			continue
		}
		block := tapBlock(lines[i+1:])
		i += len(block)
		detail := testresult.Until(block, func(l testresult.Line) bool { return l.Text == "..." })
		name := tapEscape.Replace(match[2])
		test := testresult.Test{Runner: nodeTest, Name: groups.name(l.Indent, name), Status: testresult.Passed, Detail: detail}
		if match[3] != "" {
			test.Status = testresult.Skipped
		} else if match[1] != "" {
			test.Status = testresult.Failed
		}
		ownFailure := test.Status == testresult.Failed && !strings.Contains(detail, "subtestsFailed")
		switch {
		case tapFile.MatchString(name) && ownFailure:
			report.Broken = append(report.Broken, testresult.Broken{Runner: nodeTest, Suite: name, Detail: strings.Join(comments, "\n") + "\n" + detail})
		case tapFile.MatchString(name):
		case ownFailure || test.Status == testresult.Skipped || !strings.Contains(detail, "type: 'suite'"):
			report.Tests = append(report.Tests, test)
		}
		comments = nil
	}
	return report
}

// tapBlock is the YAML under a result, whose messages may quote other results.
func tapBlock(lines []testresult.Line) []testresult.Line {
	if len(lines) == 0 || lines[0].Text != "---" {
		return nil
	}
	for i, l := range lines {
		if l.Text != "" && l.Indent < lines[0].Indent || l.Indent == lines[0].Indent && tapResult.MatchString(l.Text) {
			return lines[:i]
		}
		if l.Text == "..." && l.Indent == lines[0].Indent {
			return lines[:i+1]
		}
	}
	return lines
}

// outline holds the groups that enclose a line of an indented listing.
type outline []testresult.Line

// leave closes the groups that a line at this indentation is outside of.
func (o *outline) leave(indent int) {
	for len(*o) > 0 && (*o)[len(*o)-1].Indent >= indent {
		*o = (*o)[:len(*o)-1]
	}
}

func (o *outline) enter(indent int, name string) {
	o.leave(indent)
	if len(*o) < testresult.MaxDepth {
		*o = append(*o, testresult.Line{Indent: indent, Text: name})
	}
}

// name puts the enclosing groups before a test's own name.
func (o *outline) name(indent int, own string) string {
	o.leave(indent)
	var name strings.Builder
	for _, group := range *o {
		name.WriteString(group.Text + " > ")
	}
	return name.String() + own
}
