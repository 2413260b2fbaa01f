package golang

import (
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/mutate"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

// resultTypes has one type for each result of the function around a node.
func resultTypes(n *syntax.Node) (kinds []*syntax.Node) {
	for _, field := range n.Around(functionKinds...).Get("Type").Get("Results").Parts() {
		kinds = append(kinds, slices.Repeat([]*syntax.Node{field.Get("Type")}, max(1, len(field.All("Names"))))...)
	}
	return kinds
}

func lastOf(nodes []*syntax.Node) *syntax.Node {
	if len(nodes) == 0 {
		return nil
	}
	return nodes[len(nodes)-1]
}

func isError(kind *syntax.Node) bool { return kind.Text() == "error" }

// newError is an error that is made or named on the spot, and not one that a call may have given.
var newError = regexp.MustCompile(`^(errors\.|fmt\.Errorf|&|(\w+\.)?[eE]rr[A-Z]|\w+Error[({])`)

// result makes a new error nil, and otherwise changes the first value.
func result(n *syntax.Node) mutate.Site {
	kinds, values := resultTypes(n), n.All("Results")
	written, shown := make([]string, len(kinds)), make([]string, len(kinds))
	for i, kind := range kinds {
		if written[i], shown[i] = zeroOf(kind); len(values) == len(kinds) && mutate.IsShort(values[i]) {
			written[i], shown[i] = values[i].Text(), values[i].Text()
		}
	}
	if len(kinds) == 0 {
		return mutate.Probe(n, "_ = %; ", "")
	}
	last := len(kinds) - 1
	rejects := len(values) == len(kinds) && isError(kinds[last]) && newError.MatchString(values[last].Text())
	switch first := written[0]; {
	case rejects:
		written[last], shown[last] = "nil", "nil"
	case len(values) != len(kinds) || !mutate.IsShort(values[0]):
	case kinds[0].Text() == "bool":
		if written[0] = map[string]string{"true": "false", "false": "true"}[first]; written[0] == "" {
			written[0] = "!(" + first + ")"
		}
		shown[0] = written[0]
	case numberType.MatchString(kinds[0].Text()):
		written[0], shown[0] = first+" + 1", first+" + 1"
	default:
		if written[0], shown[0] = zeroOf(kinds[0]); shown[0] == first || zeroValue.MatchString(first) {
			return mutate.Probe(n, "_ = %; ", "")
		}
	}
	edit := lang.Edit{Kind: lang.Result, Text: mutate.Altered(n, "return "+strings.Join(shown, ", "), false)}
	site := mutate.One(n, edit, "if % { return "+strings.Join(written, ", ")+" }; ", "")
	site.Rejects, site.Follows = rejects, rejects || zeroValue.MatchString(values[0].Text()) || values[0].Text() == "true"
	return site
}

// zeroOf spells a type's zero for the compiler and for a reader.
func zeroOf(kind *syntax.Node) (written, shown string) {
	name := kind.Text()
	switch {
	case kind.Is("StarExpr", "MapType", "ChanType", "FuncType", "InterfaceType"), strings.HasPrefix(name, "[]"), name == "error", name == "any":
		return "nil", "nil"
	case name == "string":
		return `""`, `""`
	case name == "bool":
		return "false", "false"
	case numberType.MatchString(name):
		return "0", "0"
	}
	return "*new(" + strings.Join(strings.Fields(name), " ") + ")", name + "{}"
}
