package testresult

import (
	"regexp"
	"strings"
)

var (
	tapResult = regexp.MustCompile(`^(not )?ok \d+ - (.+?)(?: # ((?i:SKIP|TODO))\b.*)?$`)
	tapFile   = regexp.MustCompile(`^` + scriptFile + `$`)
	tapEscape = strings.NewReplacer(`\#`, "#", `\\`, `\`)
)

// readTAP reads the TAP of node --test.
func readTAP(lines []line) Report {
	var report Report
	var groups outline
	var comments []string
	for i := 0; i < len(lines); i++ {
		l := lines[i]
		if name, ok := strings.CutPrefix(l.text, "# Subtest: "); ok {
			// Node 18 wraps each file's tests in one named after the file.
			if groups.leave(l.indent); !tapFile.MatchString(name) {
				groups.enter(l.indent, tapEscape.Replace(name))
			}
			continue
		}
		if strings.HasPrefix(l.text, "# duration_ms ") {
			report.saw(Node)
		}
		match := tapResult.FindStringSubmatch(l.text)
		if match == nil {
			if comment, ok := strings.CutPrefix(l.text, "# "); ok {
				comments = append(comments, comment)
			}
			continue
		}
		block := tapBlock(lines[i+1:])
		i += len(block)
		detail := until(block, func(l line) bool { return l.text == "..." })
		name := tapEscape.Replace(match[2])
		test := Test{Runner: Node, Name: groups.name(l.indent, name), Status: Passed, Detail: detail}
		if match[3] != "" {
			test.Status = Skipped
		} else if match[1] != "" {
			test.Status = Failed
		}
		ownFailure := test.Status == Failed && !strings.Contains(detail, "subtestsFailed")
		switch {
		case tapFile.MatchString(name) && ownFailure:
			report.Broken = append(report.Broken, Broken{Node, name, strings.Join(comments, "\n") + "\n" + detail})
		case tapFile.MatchString(name):
		case ownFailure || test.Status == Skipped || !strings.Contains(detail, "type: 'suite'"):
			report.Tests = append(report.Tests, test)
		}
		comments = nil
	}
	return report
}

// tapBlock is the YAML under a result, whose messages may quote other results.
func tapBlock(lines []line) []line {
	if len(lines) == 0 || lines[0].text != "---" {
		return nil
	}
	for i, l := range lines {
		if l.text != "" && l.indent < lines[0].indent || l.indent == lines[0].indent && tapResult.MatchString(l.text) {
			return lines[:i]
		}
		if l.text == "..." && l.indent == lines[0].indent {
			return lines[:i+1]
		}
	}
	return lines
}
