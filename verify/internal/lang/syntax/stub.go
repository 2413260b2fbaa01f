package syntax

import (
	"regexp"
	"slices"
)

// nothing is how the languages spell a zero, an empty text, or no value at all.
var nothing = regexp.MustCompile(`^(0(\.0)?L?|""|''|["']|false|False|None|null|undefined|pass|\.\.\.|\(\))$`)

// IsStub says whether a function takes input, and at once returns nothing or an empty value.
func IsStub(function *Node) bool {
	takesInput := slices.ContainsFunc(function.Get("parameters").Parts(), func(n *Node) bool { return !n.Is("self_parameter") && n.Text() != "self" })
	statements := function.Get("body").Parts()
	// Python's docstring is a statement.
	if len(statements) > 1 && statements[0].First().Is("string") && len(statements[0].Parts()) == 1 {
		statements = statements[1:]
	}
	saysSomething := func(n *Node) bool {
		return n.Named && (len(n.Children) == 0 || n.Is("boolean_literal")) && !n.Is("type_identifier") && !nothing.MatchString(n.Text())
	}
	return takesInput && function.Get("body").Is("block", "statement_block") && len(statements) <= 1 && !function.Get("body").Holds(func(n *Node) bool {
		return len(statements) == 1 && n.Start >= statements[0].Start && saysSomething(n)
	})
}
