package mutate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

var (
	comparisons = []string{"==", "!=", "===", "!==", "<", "<=", ">", ">="}
	connectives = []string{"&&", "||", "and", "or"}
	// telling numbers are neither 0 nor 1, which mostly stand for "none" and "next", nor masks and modes.
	tellingNumber = regexp.MustCompile(`^([2-9]|[1-9]\d{1,8})$`)
)

// operands takes an operation apart. The operator is nil for any other node.
func (s *search) operands(n *syntax.Node) (left, operator, right *syntax.Node) {
	if !n.Is(s.Operations...) || len(n.Children) != 3 {
		return nil, nil, nil
	}
	return n.Children[0], n.Children[1], n.Children[2]
}

func (s *search) expression(n *syntax.Node) (Site, bool) {
	left, operator, right := s.operands(n)
	switch {
	case operator.Is(comparisons...):
		return s.forced(n), s.Compares
	case operator != nil:
		return s.chosen(n, lang.Operator, s.otherOperation(left, operator, right))
	case n.Is(s.Numbers...) && tellingNumber.MatchString(n.Text()) && s.isInResult(n):
		value, _ := strconv.Atoi(n.Text())
		return s.chosen(n, lang.Constant, strconv.Itoa(value+1))
	}
	return Site{}, false
}

// otherOperation has to build whatever the types are. So a sum that may be of texts loses its second part.
func (s *search) otherOperation(left, operator, right *syntax.Node) string {
	if whole := operator.Parent; whole.Holds(s.IsText) && (s.IsText(left) || s.IsText(right) || operator.Is("+")) {
		return ""
	}
	other := map[string]string{"-": "+", "*": "+", "/": "*", "//": "*", "%": s.Quotient}[operator.Kind]
	if operator.Is("+") {
		if !left.Is(s.Numbers...) && !right.Is(s.Numbers...) {
			return left.Text()
		}
		other = "-"
	}
	if other == "" {
		return ""
	}
	return left.Text() + " " + other + " " + right.Text()
}

func (s *search) isInResult(n *syntax.Node) bool {
	for ; n != nil && !n.Is(s.Blocks...); n = n.Parent {
		if s.Returns(n) {
			return true
		}
	}
	return false
}

// chosen puts a second copy of an expression on its line, so the expression has to be short and plain.
func (s *search) chosen(n *syntax.Node, kind lang.EditKind, other string) (Site, bool) {
	if other == "" || !IsShort(n) || n.Holds(func(inner *syntax.Node) bool { return inner.Is(s.Functions...) }) || s.Choose(n, other, Switches{}) == nil {
		return Site{}, false
	}
	return Site{
		Node: n, Edits: []lang.Edit{{Kind: kind, Text: Altered(n, other, false)}},
		Weave: func(switches Switches) []lang.Splice { return s.Choose(n, other, switches) },
	}, true
}

func (s *search) forced(n *syntax.Node) Site {
	edits := []lang.Edit{{Kind: lang.Never, Text: Altered(n, s.False, false)}, {Kind: lang.Always, Text: Altered(n, s.True, false)}}
	if s.Enters {
		edits = append(edits, lang.Edit{Kind: lang.Entered})
	}
	return Site{
		Node: n, Edits: edits,
		Weave: func(switches Switches) []lang.Splice {
			before, after := s.Force(switches)
			return Inside(n, before, after)
		},
	}
}

// newPart is the clause that the change added to an old condition, which the old tests say nothing of. Otherwise it is
// the whole condition.
func (s *search) newPart(condition *syntax.Node) *syntax.Node {
	clauses := s.clauses(condition)
	added := slices.DeleteFunc(slices.Clone(clauses), func(clause *syntax.Node) bool { return s.age(clause) > 0 || clause.Row() != condition.Row() })
	if len(added) == 0 || !slices.ContainsFunc(clauses, func(clause *syntax.Node) bool { return s.age(clause) > 0 }) {
		return condition
	}
	return added[len(added)-1]
}

func (s *search) clauses(n *syntax.Node) []*syntax.Node {
	if left, operator, right := s.operands(n); operator.Is(connectives...) {
		return append(s.clauses(left), s.clauses(right)...)
	}
	return []*syntax.Node{n}
}

// IsShort is true of code that can be written a second time on its line.
func IsShort(n *syntax.Node) bool {
	const most = 300
	return n.End-n.Start <= most && !strings.Contains(n.Text(), "\n")
}
