package waiver

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/proofmark/proofmark/verify/internal/rules"
)

// reasonPlaceholder stands for the reason in the line that the report offers. Pasted as it is, it is no reason.
const reasonPlaceholder = "REASON"

var (
	mentionsCommand = regexp.MustCompile(`(?i)/proofmark[\s\pZ]+waive\b`)
	commandLine     = regexp.MustCompile("(?i)^(`?)/proofmark waive\\b(.*)")
	leadingWord     = regexp.MustCompile("^[ ,`]*([\\w-]+)[`.:;]*(?:[ ,]|$)")
)

// waiveCommand is one line "/proofmark waive RULE… reason".
type waiveCommand struct {
	rules []string
	// unknown are words that stand where a rule would, and are none.
	unknown []string
	reason  string
}

// waiveCommands reads only a review's own paragraphs. What it quotes or shows as code is not the reviewer's word.
func waiveCommands(body string) (commands []waiveCommand) {
	source := []byte(strings.TrimPrefix(body, "\ufeff"))
	for block := goldmark.DefaultParser().Parse(text.NewReader(source)).FirstChild(); block != nil; block = block.NextSibling() {
		if block.Kind() != ast.KindParagraph {
			continue
		}
		for line := range strings.Lines(string(block.Lines().Value(source))) {
			if match := commandLine.FindStringSubmatch(strings.Join(strings.Fields(line), " ")); match != nil {
				commands = append(commands, readCommand(strings.TrimSuffix(match[2], match[1])))
			}
		}
	}
	return commands
}

// readCommand takes words for rules as long as they begin as some rule does. The rest is the reason.
func readCommand(rest string) (command waiveCommand) {
	ids := rules.IDs()
	rest = strings.TrimPrefix(rest, ":")
	for match := leadingWord.FindStringSubmatch(rest); match != nil; match = leadingWord.FindStringSubmatch(rest) {
		word := strings.ToLower(match[1])
		family, _, hyphenated := strings.Cut(word, "-")
		alike := hyphenated && slices.ContainsFunc(ids, func(id string) bool { return strings.HasPrefix(id, family+"-") })
		if !alike && len(command.rules)+len(command.unknown) > 0 {
			break
		}
		if slices.Contains(ids, word) {
			command.rules = append(command.rules, word)
		} else {
			command.unknown = append(command.unknown, word)
		}
		rest = rest[len(match[0]):]
	}
	reason := strings.TrimLeft(rest, " ,:-–—")
	if reason != reasonPlaceholder && strings.ContainsFunc(reason, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		command.reason = reason
	}
	return command
}

// faults say what of the command has no effect.
func (c waiveCommand) faults() (faults []string) {
	switch {
	case slices.Contains(c.unknown, "unverified"):
		faults = append(faults, "`unverified` cannot be waived; mend its cause and run the job again")
	case len(c.unknown) > 0:
		faults = append(faults, fmt.Sprintf("there is no rule %.60q; copy the name from the block", strings.Join(c.unknown, ", ")))
	case len(c.rules) == 0:
		faults = append(faults, "it names no rule; copy the name from the block")
	}
	if len(c.rules) > 0 && c.reason == "" {
		faults = append(faults, "it gives no reason; write one after the rules, on the same line")
	}
	return faults
}
