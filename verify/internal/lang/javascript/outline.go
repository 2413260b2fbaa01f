package javascript

import (
	"path"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
	outlines "github.com/proofmark/proofmark/verify/internal/lang/syntax/outline"
)

var outlining = outlines.Grammar{
	Values:    []string{"string", "template_string", "number", "true", "false"},
	Names:     []string{"identifier", "property_identifier", "private_property_identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"},
	Functions: functionKinds, Calls: []string{"call_expression", "new_expression"},
	Collections: []string{"array", "object"}, Pairs: []string{"pair", "jsx_attribute"}, Indexes: []string{"subscript_expression"},
	Branches: []string{"if_statement", "ternary_expression"}, Arms: []string{"switch_case"}, Labels: []string{"value"},
	Computations: []string{
		"binary_expression", "augmented_assignment_expression", "subscript_expression", "template_substitution", "for_statement", "for_in_statement", "while_statement",
	},
	Bindings: []string{"variable_declarator", "assignment_expression"}, Spreads: []string{"spread_element"},
	Returns: []string{"return_statement"}, Throws: []string{"throw_statement"}, Effects: []string{"expression_statement"},
	Contains: []string{"includes", "startsWith", "endsWith", "has"}, Constructors: []string{"constructor"},
	// A name that is given another cannot be followed.
	Imports: func(n *syntax.Node) bool {
		isRequired := n.Is("shorthand_property_identifier_pattern") && n.Up().Up().Get("value").Get("function").Text() == "require"
		return isRequired || n.Is("import_specifier") && n.Get("alias") == nil || n.Field == "source"
	},
	Exports: func(n *syntax.Node) bool {
		target := n.Up().Get("left").Text()
		isAssigned := n.Up().Is("assignment_expression") && (strings.HasPrefix(target, "module.exports") || strings.HasPrefix(target, "exports."))
		return n.Is("export_specifier") && n.Get("alias") == nil || n.Is("identifier") && n.Parent.Is("export_statement") ||
			isAssigned && n.Is("identifier", "member_expression") ||
			n.Is("shorthand_property_identifier") && n.Up().Up().Get("left").Text() == "module.exports"
	},
}

func outlineOf(file string, src []byte) (lang.Outline, bool) {
	form := strings.ToLower(path.Ext(file))
	tree, err := syntax.Parse(grammarOf(form), src)
	if err != nil {
		return lang.Outline{}, false
	}
	read, _ := parse(form, src)
	return outlining.Read(tree, read.Functions)
}
