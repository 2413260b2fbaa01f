package outline

import (
	"cmp"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

// branches are a function's cases, with the code that they take up.
type branches struct {
	cases []lang.Case
	taken map[*node]bool
	start int
}

func (b *branches) add(found lang.Case, code ...*node) {
	if len(b.cases) == 0 {
		b.start = code[0].Start
	}
	b.cases = append(b.cases, found)
	for _, n := range code {
		b.taken[n] = true
	}
}

// choices reads one function, without those that it holds.
func (r *reader) choices(function *node) {
	b := branches{taken: map[*node]bool{}}
	var tables []*node
	for n := range function.Inside(r.Functions...) {
		if table := r.lookedUp(n); table != nil && !slices.Contains(tables, table) {
			tables = append(tables, table)
			r.table(function, n, table)
		}
		tests, body := r.branch(function, n)
		var found lang.Case
		for _, test := range tests {
			r.compared(test, &found, len(body) == 0)
			if n.Is(r.Arms...) && found.Subject == "" {
				r.label(test, &found)
			}
		}
		if len(found.Keys) > 0 {
			found.Answers, found.Fixed = r.literals(body...), r.isFixed(body...) || slices.ContainsFunc(body, r.fails)
			if len(body) == 0 {
				found.Answers = []lang.Literal{{Value: "true", Line: n.Row()}}
				// The rest of the expression is the general path.
				tests = slices.DeleteFunc(slices.AppendSeq(tests, tests[0].Inside()), func(n *node) bool { return len(r.comparison(n, true).Keys) == 0 })
			}
			b.add(found, append(tests, body...)...)
		}
	}
	if len(b.cases) > 0 {
		choice := lang.Choice{Function: r.span(function), Cases: b.cases}
		r.general(function, function, b, &choice)
		r.Choices = append(r.Choices, choice)
	}
}

// branch gives what a node tests and what it then does. A comparison that is the function's result does nothing more.
func (r *reader) branch(function, n *node) (tests, body []*node) {
	switch parts := n.Parts(); {
	case !n.Named:
	case n.Is(r.Branches...):
		if test := role(n, "condition", "Cond"); test != nil {
			return []*node{test}, []*node{role(n, "consequence", "Body")}
		}
		return parts[1:2], parts[:1]
	case n.Is(r.Arms...):
		for _, part := range parts {
			if part.Is(r.Labels...) || slices.Contains(r.Labels, part.Field) {
				tests = append(tests, part)
			} else {
				body = append(body, part)
			}
		}
		// An arm with no body falls through to the next.
		if next := n.Beside(1); len(body) == 0 && next.Is(r.Arms...) {
			_, body = r.branch(function, next)
		}
		if len(body) > 0 {
			return tests, body
		}
	case r.isResult(function, n):
		return []*node{n}, nil
	}
	return nil, nil
}

func (r *reader) isResult(function, n *node) bool {
	body := role(function, "body", "Body")
	return n.Parent.Is(r.Returns...) || n == body || r.LastIsResult && n.Parent == body && n.Beside(1).Is("}")
}

// compared adds the literals that a condition compares something with.
func (r *reader) compared(n *node, found *lang.Case, negated bool) {
	if one := r.comparison(n, negated); len(one.Keys) > 0 {
		found.Keys, found.Subject = append(found.Keys, one.Keys...), found.Subject+" "+one.Subject
		found.Joint, found.Piece = found.Joint || one.Joint, found.Piece || one.Piece
		return
	}
	isLogic := n.Child("&&", "||", "and", "or") != nil || len(n.Parts()) == 1 && n.Child("(") != nil || negated && n.Child("!", "not") != nil
	if !isLogic && !n.Is("ParenExpr") {
		return
	}
	keyed := 0
	for _, part := range n.Parts() {
		before := len(found.Keys)
		if r.compared(part, found, negated); len(found.Keys) > before {
			keyed++
		}
	}
	found.Joint = found.Joint || keyed > 1 && n.Child("&&", "and") != nil
}

// comparison reads a node that compares one thing with literals.
func (r *reader) comparison(n *node, negated bool) (found lang.Case) {
	var operands []*node
	// among says that the last operand holds the others.
	among := n.Child("in") != nil || negated && n.Child("not in") != nil
	switch c, isCall := r.call(n); {
	case isCall && c.is(r.Equals):
		operands = slices.Concat(c.arguments, []*node{c.receiver})
		if len(c.arguments) > 1 {
			operands = c.arguments
		}
	case isCall && c.is(r.Contains) && len(c.arguments) > 1:
		operands, among = []*node{c.arguments[1], c.arguments[0]}, true
	case isCall && c.is(r.Contains):
		operands, among = slices.Concat(c.arguments, []*node{c.receiver}), true
	case len(n.Parts()) == 2 && (among || n.Child("==", "===") != nil || negated && n.Child("!=", "!==") != nil):
		operands = n.Parts()
	}
	for i, operand := range operands {
		isWhole := among && i == len(operands)-1
		if list := r.named(operand); isWhole && len(r.rows(list)) == 0 && list != nil {
			operand = list
		}
		_, isLiteral := r.literal(operand)
		list := r.collection(operand)
		isSpelled := isLiteral || list != nil || !operand.Is(r.Calls...) && !operand.Is(r.Indexes...) && operand.Child(r.Calls...) == nil
		if keys := r.literals(operand); len(keys) > 0 && isSpelled && r.isFixed(operand) {
			found.Keys, found.Piece = append(found.Keys, keys...), among && !isWhole
			found.Joint = !among && list != nil && len(keys) > 1 && n.Get("macro") == nil
		} else {
			found.Subject += operand.Text()
		}
	}
	if found.Subject == "" {
		return lang.Case{}
	}
	return found
}

// label adds the literals of a switch's label, unless they bound a range or stand in a condition.
func (r *reader) label(n *node, found *lang.Case) {
	isOpen := func(n *node) bool {
		return n.Is("..", "..=", "<", "<=", ">", ">=", "!=", "==", "if") || n.Is(r.Calls...)
	}
	if isOpen(n) || n.Holds(isOpen) {
		return
	}
	keys := r.literals(n)
	found.Keys = append(found.Keys, keys...)
	found.Joint = len(keys) > 1 && n.Holds(func(n *node) bool { return n.Is("(", "[") })
}

func (r *reader) table(function, lookup, table *node) {
	choice := lang.Choice{Function: r.span(function), Table: true}
	for _, row := range r.rows(table) {
		keys := r.literals(row[0])
		if row[0].Is("property_identifier") {
			keys = []lang.Literal{{Value: row[0].Text(), Quoted: true, Line: row[0].Row()}}
		}
		if len(keys) == 0 {
			return
		}
		choice.Cases = append(choice.Cases, lang.Case{Keys: keys, Joint: len(keys) > 1, Answers: r.literals(row[1]), Fixed: r.isFixed(row[1])})
	}
	r.general(function, function, branches{taken: map[*node]bool{table: true}, start: lookup.Start}, &choice)
	r.Choices = append(r.Choices, choice)
}

// fails is true of code that makes or raises an error, and does nothing else.
func (r *reader) fails(n *node) bool {
	if c, ok := r.call(n); ok {
		return c.is(r.Fails)
	}
	return n.Is(r.Throws...) || (len(n.Parts()) == 1 || n.Is(r.Returns...)) && r.fails(lastPart(n))
}

// general finds what is computed from the first case on, outside the cases. What comes before prepares or refuses input.
func (r *reader) general(function, n *node, b branches, choice *lang.Choice) {
	switch {
	case b.taken[n] || n.End <= b.start:
		return
	case r.fails(n):
		choice.Refuses = true
		return
	case n.Start >= b.start && r.computes(function, n, choice.Table) && !n.Holds(func(n *node) bool { return b.taken[n] }):
		choice.General = append(choice.General, n.Row())
	}
	if r.lookedUp(n) == nil || !n.Is(r.Indexes...) {
		for _, child := range n.Children {
			r.general(function, child, b, choice)
		}
	}
}

func (r *reader) computes(function, n *node, afterLookup bool) bool {
	switch {
	case r.lookedUp(n) != nil:
		return false
	case n.Is(r.Calls...):
		return !r.isFixed(n)
	case n.Is(r.Computations...):
		return n.Child("??", "||", "or") == nil && !r.isFixed(n)
	}
	// A result that is no parameter was computed further up.
	isNamed := func(other *node) bool { return other.Text() == n.Text() }
	parameters := cmp.Or(role(function, "parameters", "parameter"), function.Get("Type").Get("Params"))
	return !afterLookup && r.isVariable(n) && r.isResult(function, n) && !isNamed(parameters) && !parameters.Holds(isNamed)
}
