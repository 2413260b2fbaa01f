package syntax

import (
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

// Wording says how a language's tree becomes the words of a lang.File.
type Wording struct {
	// Literals are the kinds that are one word, whatever they hold.
	Literals []string
	// Singles are the kinds in which a closing comma means something if it is the only one, as in (a,).
	Singles []string
	// EitherQuote says that 'a' and "a" are the same.
	EitherQuote bool
	// Skips is true of what is no code, and Bounded of what has a start and an end that layout alone may show.
	Skips, Bounded func(*Node) bool
}

// File begins the reading of a tree with its words and its syntax errors.
func (w Wording) File(tree *Tree) lang.File {
	file := lang.File{Broken: tree.Root.Broken}
	w.add(&file, tree.Root)
	return file
}

func (w Wording) add(file *lang.File, n *Node) {
	switch {
	case n.isFault() || n.Broken && n.Is(w.Literals...):
		file.Unread = append(file.Unread, n.Span(""))
		file.Words = append(file.Words, Verbatim(n))
		return
	case !n.Broken && w.Skips != nil && w.Skips(n), w.isSpareComma(n):
		return
	}
	bounded := w.Bounded != nil && w.Bounded(n)
	if bounded {
		file.Words = append(file.Words, "\n(")
	}
	if n.Is(w.Literals...) || len(n.Children) == 0 && n.Parent != nil && n.End > n.Start {
		file.Words = append(file.Words, w.spelling(n))
	} else {
		for _, child := range n.Children {
			w.add(file, child)
		}
	}
	if bounded {
		file.Words = append(file.Words, "\n)")
	}
}

// Verbatim is one word for text in which anything may matter. It has no space, by which a word would pass for prose.
func Verbatim(n *Node) string {
	return strings.ReplaceAll(strconv.Quote(strings.TrimSpace(strings.ReplaceAll(n.Text(), "\r\n", "\n"))), " ", `\x20`)
}

// isSpareComma is true of a comma before a closing bracket, which comes and goes as lines are wrapped.
func (w Wording) isSpareComma(n *Node) bool {
	if !n.Is(",") || !n.Beside(1).Is(")", "]", "}", ">") {
		return false
	}
	return !n.Parent.Is(w.Singles...) || n.Parent.Child(",") != n
}

// spelling is the same whichever quotes and line ends the file uses.
func (w Wording) spelling(n *Node) string {
	text := strings.ReplaceAll(n.Text(), "\r\n", "\n")
	if w.EitherQuote && n.Is("string") && strings.Count(text, "'") == 2 && strings.HasSuffix(text, "'") && !strings.Contains(text, `"`) {
		return strings.ReplaceAll(text, "'", `"`)
	}
	return text
}

// Starts gives the offsets at which a file's tokens begin, none of which is inside a comment or a literal.
func (w Wording) Starts(grammar Grammar, src []byte) []int {
	tree, err := Parse(grammar, src)
	if err != nil {
		return nil
	}
	var starts []int
	for n := range tree.Root.Inside(w.Literals...) {
		starts = append(starts, n.Start)
	}
	return slices.Compact(starts)
}

// AppendWord drops a separator before a closing bracket, for a language that is read as a row of tokens.
func AppendWord(words []string, word string) []string {
	if last := len(words) - 1; last >= 0 && (word == ")" || word == "]" || word == "}") && (words[last] == "," || words[last] == ";") {
		words = words[:last]
	}
	return append(words, word)
}

// Line is the node's tokens on one line, without comments. It is for types and names, which hold no string of many lines.
func (n *Node) Line() string {
	if n == nil || len(n.Children) == 0 {
		return n.Text()
	}
	var line strings.Builder
	end := n.Start
	for token := range n.Inside() {
		if len(token.Children) > 0 {
			continue
		}
		if token.Start > end {
			line.WriteByte(' ')
		}
		line.WriteString(token.Text())
		end = token.End
	}
	return strings.Join(strings.Fields(line.String()), " ")
}
