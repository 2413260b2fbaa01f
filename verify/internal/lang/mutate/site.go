package mutate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

// Around puts text on both sides of a node, outside whatever goes around its parts.
func Around(n *syntax.Node, before, after string) []lang.Splice { return wrap(n, 1, before, after) }

// Outside is like Around, and goes around that.
func Outside(n *syntax.Node, before, after string) []lang.Splice { return wrap(n, 0, before, after) }

// Inside is like Around, and comes between that and the node.
func Inside(n *syntax.Node, before, after string) []lang.Splice { return wrap(n, 2, before, after) }

func wrap(n *syntax.Node, layer int, before, after string) []lang.Splice {
	depth := 1 + layer
	for outer := n; outer != nil; outer = outer.Parent {
		depth += 3
	}
	return []lang.Splice{{Offset: n.Start, Order: depth, Text: before}, {Offset: n.End, Order: -depth, Text: after}}
}

// Altered is a node's line with other text in its place. With firstLine, only the node's first line is replaced.
func Altered(n *syntax.Node, text string, firstLine bool) string {
	const most = 200
	src, end := n.Source(), n.End
	if firstLine {
		end = min(end, lineEnd(src, n.Start))
	}
	start := max(0, n.Start-most)
	start += strings.LastIndexByte(src[start:n.Start], '\n') + 1
	line := strings.TrimSpace(strings.TrimPrefix(src[start:n.Start], "\ufeff") + text + src[end:lineEnd(src[:min(len(src), end+most)], end)])
	if len(line) > most {
		line = line[:most] + "…"
	}
	return strings.ToValidUTF8(line, "")
}

func lineEnd(text string, from int) int {
	if at := strings.IndexByte(text[from:], '\n'); at >= 0 {
		return from + at
	}
	return len(text)
}

// One is a site with one edit. In the texts that go around the node, "%" stands for the switch.
func One(n *syntax.Node, edit lang.Edit, before, after string) Site {
	return Site{Node: n, Edits: []lang.Edit{edit}, Weave: func(s Switches) []lang.Splice {
		return Around(n, strings.Replace(before, "%", s.On(0), 1), strings.Replace(after, "%", s.On(0), 1))
	}}
}

// Drop leaves a statement out.
func Drop(n *syntax.Node, before, after string) Site {
	site := One(n, lang.Edit{Kind: lang.Dropped, Text: lang.Removed}, before, after)
	site.Follows = true
	return site
}

// Probe only tells whether a statement runs.
func Probe(n *syntax.Node, before, after string) Site {
	site := One(n, lang.Edit{Kind: lang.Reached}, before, after)
	site.Follows = true
	return site
}

// Rejecting marks a site whose statement only raises or returns an error.
func (s Site) Rejecting() Site {
	s.Rejects, s.Follows = true, true
	return s
}

// Spellings are a language's other values for a result whose type only the running program knows.
type Spellings struct{ Not, Nothing string }

// Varied hands a value to the runtime's "vary", which has a switch for each of a truth value, a number, a text, a list
// and anything else, and one for a value that is empty already. A last one is passed first, since the value may throw.
func Varied(statement, value *syntax.Node, words Spellings) Site {
	code := value.Text()
	if !IsShort(value) {
		code = "…"
	}
	if len(value.Children) > 0 {
		code = "(" + code + ")"
	}
	site := Site{Node: statement, Follows: len(value.Parts()) == 0 && !value.Is("identifier"), Weave: func(s Switches) []lang.Splice {
		return Around(value, s.Runtime+".vary("+strconv.Itoa(s.First)+", "+s.On(6)+", (", "))")
	}}
	for _, other := range []string{words.Not + code, code + " + 1", `""`, "[]", words.Nothing} {
		site.Edits = append(site.Edits, lang.Edit{Kind: lang.Result, Text: Altered(value, other, false)})
	}
	site.Edits = append(site.Edits, lang.Edit{Kind: lang.Reached}, lang.Edit{Kind: lang.Entered})
	return site
}

// CatchAll makes a handler throw by its first switch. If completes gives any splices, they pass the second switch when
// the guarded code gets to its end.
func CatchAll(handler *syntax.Node, throw string, rethrows, completes func(on string) []lang.Splice) Site {
	header := strings.TrimSpace(handler.Text()[:lineEnd(handler.Text(), 0)])
	site := Site{Node: handler, Edits: []lang.Edit{{Kind: lang.Rethrown, Text: Altered(handler, header+" "+throw, true)}}}
	if completes("") != nil {
		site.Edits = append(site.Edits, lang.Edit{Kind: lang.Completed})
	}
	site.Weave = func(s Switches) []lang.Splice { return slices.Concat(rethrows(s.On(0)), completes(s.On(1))) }
	return site
}

// LastPart is a block's last statement.
func LastPart(block *syntax.Node) *syntax.Node {
	if parts := block.Parts(); len(parts) > 0 {
		return parts[len(parts)-1]
	}
	return nil
}

// Outermost is the Order of a splice that stays outside all others at its offset: in front of them, or behind.
const Outermost = 0
