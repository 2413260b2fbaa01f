package markdown

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Parse reads a file into a Document node. It fails only past the limits.
func Parse(data []byte) (*Node, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", MaxBytes>>20)
	}
	lines := strings.Split(strings.ReplaceAll(Text(data), boldMark, ""), "\n")
	fences := liftFences(lines)
	for i, line := range lines {
		lines[i] = withoutPasteMarks(line)
	}
	if err := checkLimits(lines); err != nil {
		return nil, err
	}
	f := flattener{lines: lines}
	offset := 0
	for i, line := range lines {
		lines[i] = escapePipesInCode(line)
		f.starts = append(f.starts, offset)
		offset += len(lines[i]) + 1
	}
	f.source = []byte(strings.Join(lines, "\n"))
	blocks := append(f.children(newParser().Parse(text.NewReader(f.source))), fences...)
	slices.SortStableFunc(blocks, func(a, b *Node) int { return cmp.Compare(a.Line, b.Line) })
	return outline(blocks), nil
}

// newParser leaves out what would hide text that its author meant to be read: link definitions ("[blocking]: leak"),
// HTML blocks other than comments, and underlined headings (a field with "---" below it).
func newParser() parser.Parser {
	return goldmark.New(goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(commentParser{parser.NewHTMLBlockParser()}, 900),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
	)), goldmark.WithExtensions(extension.Table)).Parser()
}

type commentParser struct{ parser.BlockParser }

func (p commentParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); !bytes.HasPrefix(bytes.TrimSpace(line), []byte("<!--")) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

var escapePipes = strings.NewReplacer(`\|`, `\|`, "|", `\|`)

// escapePipesInCode keeps `a | b` in one table cell, where GFM would cut it and drop the row's last cell.
func escapePipesInCode(line string) string {
	if !strings.HasPrefix(strings.TrimSpace(line), "|") {
		return line
	}
	return rewrite(line, escapePipes.Replace, unchanged)
}
