package receipt

import (
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// line is one statement of a receipt: a line of a paragraph, a wrapped list item, a heading, a row or quoted output.
type line struct {
	kind   markdown.Kind
	text   string
	number int
	// depth counts the list items above it.
	depth int
	// node is the block that the line starts, else nil. For a row, columns are its table's headings.
	node    *markdown.Node
	columns []string
	// past is set under a heading or label about an earlier round.
	past bool
}

var (
	// PowerShell writes "`n" for a line end, and leaves it as it is inside single quotes.
	backtickN  = regexp.MustCompile("`n(?:CHECKS|VERDICT):")
	powerShell = strings.NewReplacer("`r`n", "\n", "`n", "\n")
	bullet     = regexp.MustCompile(`^(?:[-*+•·]|\d{1,3}[.)])\s+`)
	earlier    = markdown.Vocabulary{"previous", "previously", "prior", "earlier", "history", "superseded", "이전", "지난", "上一轮"}
)

func receiptLines(data []byte) ([]line, error) {
	text := strings.TrimSpace(markdown.Text(data))
	oneLine := !strings.Contains(text, "\n") && backtickN.MatchString(text)
	if oneLine {
		data = []byte(powerShell.Replace(text))
	}
	document, err := markdown.Parse(data)
	if err != nil {
		return nil, err
	}
	lines, err := openFence(flatten(document, line{}))
	if oneLine {
		for i := range lines {
			lines[i].number = 1
		}
	}
	return lines, err
}

// openFence reads a receipt that was saved as a chat showed it, with its checks in a code block: the first block that
// holds a receipt's statements and is not introduced as an earlier round's.
func openFence(lines []line) ([]line, error) {
	for i, l := range lines {
		if l.node == nil || l.node.Kind != markdown.Code || l.past || i > 0 && earlier.In(lines[i-1].text) {
			continue
		}
		states := func(text string) bool { return startsStatement(line{text: bullet.ReplaceAllString(text, "")}) }
		if !slices.ContainsFunc(strings.Split(l.text, "\n"), states) {
			continue
		}
		if outside := read(lines); len(outside.Checks) > 0 || outside.Verdict.Word != "" && !outside.Verdict.Good {
			break // The receipt speaks for itself, so the block is a quotation.
		}
		inner, err := markdown.Parse([]byte(strings.Repeat("\n", l.node.TextLine()-1) + l.text))
		if err != nil {
			return nil, err
		}
		return slices.Concat(lines[:i], flatten(inner, line{}), lines[i+1:]), nil
	}
	return lines, nil
}

func flatten(parent *markdown.Node, context line) []line {
	var lines []line
	for i, node := range parent.Children {
		own := line{kind: node.Kind, text: node.Text, number: node.Line, depth: context.depth, node: node, columns: parent.Cells, past: context.past}
		if _, isVerdict := verdictValue(node.Text); isVerdict && i > 0 && introducesPast(parent.Children[i-1], node) {
			own.past = true
		} else if parent.Kind == markdown.Paragraph && node.Kind == markdown.Paragraph {
			own.past = false
		}
		switch node.Kind {
		case markdown.Quote:
			own.kind, own.text = markdown.Code, quotedText(node)
			lines = append(lines, own)
			continue
		case markdown.Paragraph, markdown.Item:
			lines = append(lines, statements(own)...)
		default:
			lines = append(lines, own)
		}
		own.past = own.past || node.Level != 1 && node.Value == "" && earlier.Starts(node.Label)
		if node.Kind == markdown.Item {
			own.depth++
		}
		lines = append(lines, flatten(node, own)...)
	}
	return lines
}

// introducesPast says that a line such as "The previous review said:" stands right above the node.
func introducesPast(above, node *markdown.Node) bool {
	return above.Kind == markdown.Paragraph && above.Line+len(above.Lines) == node.Line &&
		strings.HasSuffix(above.Text, ":") && earlier.In(above.Text)
}

func quotedText(quote *markdown.Node) string {
	var texts []string
	for node := range quote.All() {
		texts = append(texts, node.Text)
	}
	return strings.Join(texts, " ")
}

// statements cuts a block into lines, and joins those that only wrap a list item.
func statements(block line) []line {
	var lines []line
	var wrapped []string
	for i, part := range block.node.Lines {
		text := bullet.ReplaceAllString(part.Text, "")
		next := line{kind: markdown.Paragraph, text: text, number: part.Number, depth: block.depth, past: block.past}
		switch {
		case i == 0:
			next.kind, next.node = block.kind, block.node
		case startsStatement(next):
		case block.kind == markdown.Item:
			wrapped = append(wrapped, part.Text)
			continue
		}
		if next.kind == markdown.Paragraph && text != part.Text {
			next.kind = markdown.Item
		}
		lines, wrapped = append(unwrap(lines, wrapped), next), []string{text}
	}
	return unwrap(lines, wrapped)
}

func unwrap(lines []line, wrapped []string) []line {
	if len(lines) > 0 {
		lines[len(lines)-1].text = strings.Join(wrapped, " ")
	}
	return lines
}

func startsStatement(l line) bool {
	_, isVerdict := verdictValue(l.text)
	opened, _ := sectionOf(l)
	check := readCheck(l.text)
	return isVerdict || opened != preamble || check.labelled && check.sure
}
