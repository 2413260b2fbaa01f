package setup

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify"
)

const (
	blockOpening = "<!-- proofmark:begin -->\n## Before you open a pull request\n\n"
	blockClosing = "Each finding says what to do. Leave Proofmark's policy and workflow to the maintainers.\n<!-- proofmark:end -->\n"
	withReceipts = "Proofmark checks every pull request: it holds your plan and receipts against the diff, and runs the work again.\n" +
		"When the work and its final reviews are done:\n\n%s" +
		"2. Run `proofmark verify`. You are done when it says `pass`.\n\n" +
		"If you change source after that, have it reviewed again and repeat these steps. Never write or edit a receipt yourself.\n"
	packStep   = "1. Commit the work and its plan, run `proofmark pack`, and commit what that writes to `.proofmark/runs/`.\n"
	commitStep = "1. Commit the work, its plan and the harness's evidence.\n"
	withTests  = "Proofmark checks every pull request: it runs the tests again, and finds which of your changed lines they really hold.\n" +
		"Tick only the tasks that you did, and claim only the commands that passed.\n\n" +
		"Run `proofmark verify --worktree` before you finish. You are done when it says `pass`.\n"
)

// blockText tells the agent only of the steps that this repository has.
func blockText(survey verify.Survey) string {
	switch {
	case survey.Packs:
		return blockOpening + fmt.Sprintf(withReceipts, packStep) + blockClosing
	case len(survey.Harnesses) > 0:
		return blockOpening + fmt.Sprintf(withReceipts, commitStep) + blockClosing
	}
	return blockOpening + withTests + blockClosing
}

var blockMarker = regexp.MustCompile(`(?i)<!--\s*proofmark:(begin|end)\s*-->`)

// instructions puts the block where every agent reads it once.
func (s Setup) instructions() []edit {
	agents, claude := s.tree.read("AGENTS.md"), s.tree.read("CLAUDE.md")
	switch {
	case !claude.exists && claude.fault == nil, agents.fault == nil && agents.exists && claude.leadsTo(agents):
		return []edit{s.withBlock(agents)}
	case claude.exists && claude.fault == nil && (!agents.exists && agents.fault == nil || agents.leadsTo(claude)):
		return []edit{s.withBlock(claude)}
	}
	return []edit{s.withBlock(agents), s.withBlock(claude)}
}

// leadsTo says whether a file is a link to the other, imports it, links to it in Markdown, or holds only its name,
// which is how git checks out a link on Windows.
func (f file) leadsTo(other file) bool {
	pointer := regexp.MustCompile(`((^|\s)@|\]\(|^)(\./)?` + regexp.QuoteMeta(other.name) + `\b`)
	return f.target == other.target || pointer.MatchString(f.plain())
}

func (s Setup) withBlock(f file) edit {
	block, text := blockText(s.survey), f.plain()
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
