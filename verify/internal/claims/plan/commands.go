package plan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

var (
	strategyWords = markdown.Vocabulary{"strategy", "command", "commands", "전략", "명령", "策略", "命令"}
	commandWords  = markdown.Vocabulary{"command", "commands", "run", "script", "명령", "命令"}
	// byHand marks a check that is not part of the gate, wherever in a label or a remark it stands.
	byHand = markdown.Vocabulary{"manual", "manually", "optional", "per task", "by hand", "수동", "手动", "手工", "人工"}
	// explains marks a label or a clause that is about the commands.
	explains = markdown.Vocabulary{
		"proves", "prove", "proof", "validates", "verifies", "covers", "what", "why", "expected", "expect", "expects", "prints",
		"prerequisite", "prerequisites", "precondition", "preconditions", "requires", "note", "notes", "known", "pre existing",
		"baseline", "caveat", "scoped", "output", "not", "never", "instead of", "rollback", "cleanup",
		"증명", "기대", "전제", "사전", "참고", "证明", "预期", "前置", "前提", "说明",
	}
	asideLabels = markdown.Vocabulary{"level", "scope", "out of", "수준", "범위", "级别", "范围"}
	levelLabel  = markdown.Vocabulary{"level", "수준", "级别"}
	resumes     = markdown.Vocabulary{"command", "commands", "run", "then", "followed by", "finally", "명령", "命令", "然后"}
	separators  = markdown.Vocabulary{"", "and", "then", "and then", "plus", "run", "followed by", "및", "그리고", "和", "然后"}
	invocation  = regexp.MustCompile(`^[a-z][\w-]* \S`)
	noCommand   = markdown.Vocabulary{"n a", "none", "no", "manual", "없음", "无"}
	sentenceEnd = regexp.MustCompile(`[;\x{ff1b}。]|\.\s|[—–]`)
)

// verificationCommands reads the plan's verification strategy, or failing that any section on verification.
func verificationCommands(path string, document *markdown.Node) []claims.Command {
	strategy, other := gate{path: path, seen: map[string]bool{}}, gate{path: path, seen: map[string]bool{}}
	hasStrategy := false
	var visit func(parent *markdown.Node)
	visit = func(parent *markdown.Node) {
		for i, node := range parent.Children {
			switch about := topicOf(node); {
			case about == verification && strategyWords.In(node.Label):
				hasStrategy = true
				strategy.section(node, parent.Children[i+1:])
			case about == verification && node.Kind != markdown.Item:
				other.section(node, parent.Children[i+1:])
			case about == unknown || about == background:
				visit(node)
			}
		}
	}
	visit(document)
	if hasStrategy {
		return strategy.commands
	}
	return other.commands
}

// gate collects the commands of a verification section.
type gate struct {
	path     string
	commands []claims.Command
	seen     map[string]bool
}

func (g *gate) add(line int, scripts ...string) {
	for _, script := range scripts {
		if !g.seen[script] {
			g.seen[script] = true
			g.commands = append(g.commands, claims.Command{Script: script, Place: claims.Place{Path: g.path, Line: line}})
		}
	}
}

// section also reads the fields after a label, as "**Command:**" stands beside "**Verification Strategy:**".
func (g *gate) section(node *markdown.Node, following []*markdown.Node) {
	g.read(node, false)
	bare := node.Value == "" && len(node.Children) == 0
	for _, next := range following {
		if next.Kind == markdown.Heading || topicOf(next) != unknown {
			break
		}
		if bare || commandWords.In(next.Label) {
			g.read(next, false)
		}
	}
}

// read takes the commands of a node and all below it. Under a label that says "command", any program is one.
func (g *gate) read(node *markdown.Node, declared bool) {
	switch {
	case node.Kind == markdown.Code:
		if script, ok := fencedScript(node, declared); ok {
			g.add(node.Line, script)
		}
		return
	case node.Kind == markdown.Table:
		g.table(node)
		return
	case node.Kind == markdown.Quote || topicOf(node) == step:
		return
	case isAside(node.Label):
		g.aside(node)
		return
	case node.Label != "":
		declared = commandWords.In(markdown.Outside(node.Label))
	}
	if node.Label == "" && len(g.commands) > 0 && explains.In(node.Text) && !strings.HasPrefix(node.Text, "`") {
		return
	}
	found := inlineCommands(node.Value, declared)
	g.add(node.Line, found...)
	for _, child := range node.Children {
		g.read(child, declared && len(found) == 0)
	}
}

func isAside(label string) bool {
	outside := markdown.Outside(label)
	return byHand.In(label) || explains.In(outside) || asideLabels.In(outside)
}

// aside finds what only looks like part of one: "Level: unit; command `make`", or a script that follows a "Level" line.
func (g *gate) aside(node *markdown.Node) {
	if !levelLabel.Is(node.Label) {
		return
	}
	if _, rest, found := strings.Cut(node.Value, ";"); found {
		g.add(node.Line, inlineCommands(rest, false)...)
	}
	for _, child := range node.Children {
		g.read(child, false)
	}
}

func (g *gate) table(table *markdown.Node) {
	for _, row := range table.Children {
		if byHand.In(row.Text) {
			continue
		}
		for i, cell := range row.Cells {
			if isAside(table.Cells[i]) {
				continue
			}
			g.add(row.Line, inlineCommands(cell, commandWords.In(table.Cells[i]))...)
		}
	}
}

// inlineCommands takes a line's code spans until it turns to explaining them, and again after "then" or "run".
func inlineCommands(text string, declared bool) []string {
	if noCommand.Starts(text) && !strings.HasPrefix(text, "`") {
		return nil
	}
	if !strings.Contains(text, "`") {
		return unquotedCommand(text, declared)
	}
	var found []string
	listing, justListed := true, false
	// vouched says that the next span is a command by its place, whatever its program.
	vouched := standsAlone(text)
	for i, piece := range markdown.Pieces(text) {
		switch {
		case piece.Remark && justListed && byHand.Starts(piece.Text):
			found, justListed = found[:len(found)-1], false
		case piece.Remark:
			if len(found) == 0 && listing {
				found = remarkCommand(piece.Text)
			}
		case piece.Code:
			script := strings.TrimPrefix(piece.Text, "$ ")
			trusted := declared && i == 0 || vouched && invocation.MatchString(script)
			if justListed = listing && isCommand(script, trusted); justListed {
				found = append(found, script)
			}
		default:
			listing = stillListing(piece.Text, listing, len(found) > 0)
			vouched = declared && (justListed || i == 0) && separators.Is(piece.Text) && !arrow.MatchString(piece.Text)
		}
	}
	return found
}

// standsAlone says that the text is one code span, remarks aside.
func standsAlone(text string) bool {
	return len(markdown.Spans(strings.TrimSuffix(markdown.Outside(text), "."))) == 1
}

func stillListing(prose string, listing, begun bool) bool {
	clauses := sentenceEnd.Split(prose, -1)
	last := clauses[len(clauses)-1]
	switch {
	case explains.In(last) || byHand.In(last) || either.Is(prose):
		return false
	case len(clauses) == 1:
		return listing
	}
	isLabel := strings.HasSuffix(strings.TrimSpace(last), ":")
	return !begun || resumes.In(last) || isLabel || strings.HasSuffix(strings.TrimSpace(prose), ";") && !strings.ContainsAny(prose, "—–")
}

// remarkCommand reads "test-suite (`npm test`)".
func remarkCommand(remark string) []string {
	spans := markdown.Spans(remark)
	if len(spans) == 1 && spans[0].Code && strings.Contains(spans[0].Text, " ") && isCommand(spans[0].Text, false) {
		return []string{spans[0].Text}
	}
	return nil
}

var (
	trailingRemark = regexp.MustCompile(`\s+(?:\([^()]*\)|[—–].*)\.?$`)
	sentenceWords  = []string{"the", "and", "is", "should", "must", "passes", "that"}
)

func unquotedCommand(text string, declared bool) []string {
	script := trailingRemark.ReplaceAllString(text, "")
	isSentence := slices.ContainsFunc(strings.Fields(script), func(word string) bool { return slices.Contains(sentenceWords, word) })
	if declared && !isSentence && isCommand(script, false) {
		return []string{script}
	}
	return nil
}
