package setup

import (
	_ "embed"
	"regexp"
	"strings"
)

//go:embed block.md
var blockTemplate string

var blockMarker = regexp.MustCompile(`(?i)<!--\s*proofmark:(begin|end)\s*-->`)

// instructions puts the block where every agent reads it once.
func (s Setup) instructions() []edit {
	agents, claude := s.tree.read("AGENTS.md"), s.tree.read("CLAUDE.md")
	switch {
	case !claude.exists && claude.fault == nil, agents.fault == nil && agents.exists && claude.leadsTo(agents):
		return []edit{withBlock(agents)}
	case claude.exists && claude.fault == nil && (!agents.exists && agents.fault == nil || agents.leadsTo(claude)):
		return []edit{withBlock(claude)}
	}
	return []edit{withBlock(agents), withBlock(claude)}
}

// leadsTo says whether a file is a link to the other, imports it, links to it in Markdown, or holds only its name,
// which is how git checks out a link on Windows.
func (f file) leadsTo(other file) bool {
	pointer := regexp.MustCompile(`((^|\s)@|\]\(|^)(\./)?` + regexp.QuoteMeta(other.name) + `\b`)
	return f.target == other.target || pointer.MatchString(f.plain())
}

func withBlock(f file) edit {
	block, text := file{text: blockTemplate}.plain(), f.plain()
	switch {
	case f.fault != nil:
		return edit{file: f, left: f.fault.Error()}
	case strings.Contains(text, strings.TrimSpace(block)):
		return edit{file: f}
	case blockMarker.MatchString(text):
		return edit{file: f, left: "its Proofmark block differs from what init writes; to start afresh, delete the block and run init again"}
	case text == "" || strings.HasSuffix(text, "\n\n"):
	case strings.HasSuffix(text, "\n"):
		block = "\n" + block
	default:
		block = "\n\n" + block
	}
	if strings.Contains(f.text, "\r\n") {
		block = strings.ReplaceAll(block, "\n", "\r\n")
	}
	return edit{file: f, added: block}
}
