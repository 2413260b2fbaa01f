package markdown

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"
)

// flattener lists goldmark's blocks in order, each with its indentation, for outline to nest.
type flattener struct {
	source []byte
	lines  []string
	starts []int
}

func (f flattener) lineAt(offset int) int {
	line, _ := slices.BinarySearch(f.starts, max(offset, 0)+1)
	return line
}

func (f flattener) node(kind Kind, offset int) *Node {
	line := f.lineAt(offset)
	return &Node{Kind: kind, Line: line, indent: indentOf(f.lines[line-1])}
}

func (f flattener) children(parent ast.Node) []*Node {
	var blocks []*Node
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		blocks = append(blocks, f.block(child)...)
	}
	return blocks
}

func (f flattener) block(block ast.Node) []*Node {
	switch block := block.(type) {
	case *ast.Heading:
		heading := f.node(Heading, block.Pos())
		heading.Level = block.Level
		heading.fill(f.inlineLines(block))
		return []*Node{heading}
	case *ast.Paragraph, *ast.TextBlock:
		return f.paragraphs(block)
	case *ast.List:
		return f.items(block)
	case *ast.Blockquote:
		return f.quote(block)
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		code := f.node(Code, block.Pos())
		code.fenced = block.Kind() == ast.KindFencedCodeBlock
		code.Text = strings.TrimRight(string(block.Lines().Value(f.source)), "\n")
		return []*Node{code}
	case *ast.ThematicBreak:
		return []*Node{f.node(rule, block.Pos())}
	case *tables.Table:
		return f.table(block)
	}
	return nil
}

func (f flattener) items(list *ast.List) []*Node {
	var blocks []*Node
	number := list.Start
	for child := list.FirstChild(); child != nil; child = child.NextSibling() {
		item, inner := f.node(Item, child.Pos()), f.children(child)
		if len(inner) > 0 && inner[0].Kind == Paragraph {
			item, inner = inner[0], inner[1:]
			item.Kind = Item
		}
		if list.IsOrdered() {
			item.Number = number
			number++
		}
		blocks = append(append(blocks, item), inner...)
	}
	return blocks
}

// quote ends at the first labelled line without ">", which CommonMark would pull in.
func (f flattener) quote(block *ast.Blockquote) []*Node {
	quote, inner := f.node(Quote, block.Pos()), f.children(block)
	end := slices.IndexFunc(inner, func(n *Node) bool {
		return !strings.Contains(containers.FindString(f.lines[n.Line-1]), ">")
	})
	if end < 0 {
		end = len(inner)
	}
	quote.Children = inner[:end:end]
	return append([]*Node{quote}, inner[end:]...)
}

// table ends at the first line without "|", which GFM would make a row.
func (f flattener) table(block *tables.Table) []*Node {
	var blocks []*Node
	for row := block.FirstChild(); row != nil; row = row.NextSibling() {
		first := row.FirstChild()
		if first == nil || first.Lines().Len() == 0 {
			continue
		}
		node := f.node(Row, first.Lines().At(0).Start)
		if len(blocks) > 0 && !strings.Contains(f.lines[node.Line-1], "|") {
			blocks = append(blocks, f.paragraphs(first)...)
			continue
		}
		for cell := first; cell != nil; cell = cell.NextSibling() {
			node.Cells = append(node.Cells, plain(f.inline(cell)))
		}
		node.Text = strings.Join(node.Cells, " | ")
		node.Value, node.Lines = node.Text, []Line{{node.Text, node.Line}}
		if len(blocks) == 0 {
			node.Kind = Table
			blocks = append(blocks, node)
		} else {
			blocks[0].Children = append(blocks[0].Children, node)
		}
	}
	return blocks
}

var checkBox = regexp.MustCompile(`^\[([ xX])\](?:\s+|$)`)

func (f flattener) paragraphs(block ast.Node) []*Node {
	lines := f.inlineLines(block)
	if len(lines) == 0 {
		return nil
	}
	_, inItem := block.Parent().(*ast.ListItem)
	inItem = inItem && block.PreviousSibling() == nil
	box := checkBox.FindStringSubmatch(lines[0].Text)
	if inItem && box != nil {
		lines[0].Text = lines[0].Text[len(box[0]):]
	}
	var blocks []*Node
	start := 0
	for i := 1; i <= len(lines); i++ {
		if i < len(lines) && !f.startsField(lines[start], lines[i], inItem && start == 0) {
			continue
		}
		node := f.node(Paragraph, f.starts[lines[start].Number-1])
		node.fill(lines[start:i])
		blocks, start = append(blocks, node), i
	}
	blocks[0].Box = inItem && box != nil
	blocks[0].Ticked = blocks[0].Box && box[1] != " "
	return blocks
}

// startsField says whether a line starts a new labelled field, and is not a wrapped sentence that happens to hold a
// colon.
func (f flattener) startsField(first, line Line, inItem bool) bool {
	label, _, bold := splitLabel(line.Text)
	if label == "" || bold {
		return bold
	}
	initial, _ := utf8.DecodeRuneInString(label)
	wrapped := inItem && indentOf(f.lines[line.Number-1]) > indentOf(f.lines[first.Number-1])
	return !wrapped && !unicode.IsLower(initial)
}

// fill sets the node's text from lines that still hold their bold marks.
func (n *Node) fill(lines []Line) {
	marked := make([]string, len(lines))
	for i, line := range lines {
		marked[i] = line.Text
		n.Lines = append(n.Lines, Line{plain(line.Text), line.Number})
	}
	whole := strings.Join(marked, " ")
	n.Text = plain(whole)
	n.Label, n.Value, n.Bold = splitLabel(whole)
	if n.Kind == Heading && n.Label == "" {
		n.Label, n.Value = n.Text, ""
	}
}
