package receipt

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// FilePattern is the regular expression for the path of a citation.
const FilePattern = `(?:[\pL\d_.@/\\+-]|\[[\w.]+\][/.]|/\(\w+\))*(?:\.[A-Za-z][A-Za-z0-9]*|Makefile|Dockerfile)`

var (
	citation = regexp.MustCompile(`((?:\b[A-Za-z]:[/\\])?` + FilePattern + `)(?::L?|#L)(\d{1,7})(?:[-–:,] ?L?\d+)*(\.\d)?`)
	url      = regexp.MustCompile(`[A-Za-z][A-Za-z0-9+]*://\S*|\b\w+@[\w.-]+:\d+`)
	// hostEnds are the last words of host names that are no file's extension.
	hostEnds = strings.Fields(".com .org .net .io .dev .app .ai .co .kr .cn .de .uk .edu .gov .cloud .local .localhost .internal .svc .test .example .invalid .lan")
)

// citations are those in the judge's own words. A code span cites only if it holds nothing else: a longer one is a
// command or its output.
func citations(lines []line) []claims.Citation {
	var found []claims.Citation
	for _, l := range lines {
		if l.kind == markdown.Code || toolOutput.MatchString(l.text) {
			continue
		}
		for _, span := range markdown.Spans(l.text) {
			if span.Code && citation.FindString(span.Text) != span.Text {
				continue
			}
			for _, m := range citation.FindAllStringSubmatch(url.ReplaceAllString(ownWords(span.Text), " "), -1) {
				file := strings.TrimPrefix(strings.ReplaceAll(m[1], `\`, "/"), "./")
				cited, _ := strconv.Atoi(m[2])
				isVersion := m[3] != ""
				if cited > 0 && !isVersion && (strings.Contains(file, "/") || !slices.Contains(hostEnds, path.Ext(file))) {
					found = append(found, claims.Citation{Path: file, CitedLine: cited, Line: l.number})
				}
			}
		}
	}
	return found
}
