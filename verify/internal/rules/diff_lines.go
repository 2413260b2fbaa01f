package rules

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// codeLine is an added line, taken apart so that a sign is looked for only where it means something.
type codeLine struct {
	lang.Line
	written change.Line
	comment string
	// moved says that the change removes the same line somewhere.
	moved bool
}

// A longer line is data or minified.
const longestCodeLine = 1000

const stringLiteral = `"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` + "`[^`]*`"

var (
	slashTokens = regexp.MustCompile(stringLiteral + `|//.*|/\*.*|<!--.*|^\s*\*(?:\s.*|$)`)
	hashTokens  = regexp.MustCompile(stringLiteral + `|(?:^|\s)#.*`)
)

// removedTexts holds every line that the change removes, without its indent.
func removedTexts(files project.Files) map[string]bool {
	removed := map[string]bool{}
	for _, file := range files {
		for _, line := range file.Removed {
			removed[strings.TrimSpace(line.Text)] = true
		}
	}
	return removed
}

func isProgram(file project.File) bool {
	return !file.Exempt && (file.Language != nil || file.New.Kind == change.Executable && path.Ext(file.Path) == "")
}

// codeLines reads lines in no known language as a shell's.
func codeLines(language *lang.Language, added []change.Line, removed map[string]bool) []codeLine {
	tokens := slashTokens
	if language == nil || language.HashComments {
		tokens = hashTokens
	}
	var lines []codeLine
	for _, source := range added {
		if len(source.Text) > longestCodeLine {
			continue
		}
		line := codeLine{written: source, moved: removed[strings.TrimSpace(source.Text)]}
		line.Bare = tokens.ReplaceAllStringFunc(source.Text, func(token string) string {
			if strings.ContainsAny(token[:1], "\"'`") {
				return `""`
			}
			line.comment = token
			return ""
		})
		line.Code = strings.TrimSuffix(source.Text, line.comment)
		line.comment = strings.Trim(line.comment, "/*#<!-> \t}")
		lines = append(lines, line)
		lines[len(lines)-1].Above = neighbour(lines, len(lines)-1, -1).written.Text
	}
	return lines
}

// lineSign is a pattern that gives something away.
type lineSign struct {
	name string
	// shows looks at the line at an index, and may look at its neighbours.
	shows func(languages lang.Set, lines []codeLine, i int) bool
}

// A file with more signs than this gets no more findings.
const signsPerFile = 5

// findSigns reports new lines that show a sign, each as "<sign> added: <line>".
func findSigns(languages lang.Set, file string, lines []codeLine, signs []lineSign, most int) []Finding {
	var findings []Finding
	for i, line := range lines {
		if line.moved || len(findings) == most {
			continue
		}
		if at := slices.IndexFunc(signs, func(sign lineSign) bool { return sign.shows(languages, lines, i) }); at >= 0 {
			findings = append(findings, Finding{
				Message: fmt.Sprintf("%s added: %.120q", signs[at].name, strings.TrimSpace(line.written.Text)),
				Place:   claims.Place{Path: file, Line: line.written.Number},
			})
		}
	}
	return findings
}

// neighbour is the added line at a distance from another, or an empty one if the change did not add that line.
func neighbour(lines []codeLine, i, distance int) codeLine {
	if j := i + distance; j >= 0 && j < len(lines) && lines[j].written.Number == lines[i].written.Number+distance {
		return lines[j]
	}
	return codeLine{}
}
