package anneal

import (
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/internal/ansi"
)

var (
	// terminalCodes come with pasted output, raw or as an entity. XML and YAML forbid them.
	terminalCodes = regexp.MustCompile(`(?:\x1b|&#0*27;|&#x0*1[bB];)(?:` + ansi.AfterEscape + `)?|[\x00-\x08\x0b\x0c\x0e-\x1f]`)
	markup        = regexp.MustCompile(`(?s)<!\[CDATA\[.*?(?:\]\]>|\z)|<!--.*?(?:-->|\z)|` +
		`<(/?)([A-Za-z_][\w.-]*)(?:\s+[A-Za-z_][\w:.-]*\s*=\s*(?:"[^"]*"|'[^']*'|[\w-]+))*\s*(/?)>`)
	asText = strings.NewReplacer("<", "&lt;", "]]>", "]]&gt;")
)

func withoutTerminalCodes(text string) string {
	return terminalCodes.ReplaceAllString(text, "")
}

// piece is a stretch of XML that looks like a tag, a comment or a CDATA section.
type piece struct {
	start, end int
	name       string
	isText     bool
}

// escapeText escapes the "<" that a model leaves bare, as in "a < b" or "usage: greet <name>". Lines keep their numbers.
func escapeText(text string) string {
	var escaped strings.Builder
	done := 0
	for _, p := range pieces(text) {
		if p.isText {
			continue
		}
		escaped.WriteString(asText.Replace(text[done:p.start]))
		switch written := text[p.start:p.end]; {
		case p.name != "":
			escaped.WriteString("<" + asText.Replace(written[1:]))
		case strings.HasPrefix(written, "<!--"):
			escaped.WriteString(strings.Repeat("\n", strings.Count(written, "\n")))
		default:
			escaped.WriteString(written)
		}
		done = p.end
	}
	return escaped.String() + asText.Replace(text[done:])
}

// pieces takes a tag without a partner for text. An opening one that starts its line is a field that was left open.
func pieces(text string) []*piece {
	var all, open []*piece
	opened := map[string]int{}
	for _, at := range markup.FindAllStringSubmatchIndex(text, -1) {
		p := &piece{start: at[0], end: at[1]}
		all = append(all, p)
		if at[4] < 0 {
			continue
		}
		p.name = text[at[4]:at[5]]
		switch closes, empty := at[3] > at[2], at[7] > at[6]; {
		case empty:
			p.isText = closes
		case !closes:
			open = append(open, p)
			opened[p.name]++
		case opened[p.name] == 0:
			p.isText = true
		default:
			for paired := false; !paired; open = open[:len(open)-1] {
				last := open[len(open)-1]
				opened[last.name]--
				paired = last.name == p.name
				last.isText = !paired && !strings.HasSuffix(strings.TrimRight(text[:last.start], " \t"), "\n")
			}
		}
	}
	return all
}
