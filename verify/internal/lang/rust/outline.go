package rust

import (
	"path"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax/outline"
)

var outlining = outline.Grammar{
	Values:    []string{"string_literal", "raw_string_literal", "char_literal", "integer_literal", "float_literal", "boolean_literal"},
	Names:     []string{"identifier", "field_identifier"},
	Functions: []string{"function_item", "closure_expression"}, Calls: []string{"call_expression", "macro_invocation"},
	Collections: []string{"array_expression", "tuple_expression"}, Pairs: []string{"field_initializer"}, Indexes: []string{"index_expression"},
	Branches: []string{"if_expression"}, Arms: []string{"match_arm"}, Labels: []string{"pattern"},
	Computations: []string{"binary_expression", "compound_assignment_expr", "index_expression", "for_expression", "while_expression", "loop_expression"},
	Bindings:     []string{"let_declaration", "assignment_expression", "const_item", "static_item"},
	Returns:      []string{"return_expression"}, Effects: []string{"expression_statement"}, LastIsResult: true,
	Equals:   []string{"eq", "eq_ignore_ascii_case", "matches"},
	Contains: []string{"contains", "starts_with", "ends_with"},
	Fails:    []string{"Err", "panic", "bail", "unreachable"},
	// "pub use" offers a name, and one that is given another cannot be followed.
	Imports: func(n *syntax.Node) bool {
		return n.Is("use_declaration") && n.Child("visibility_modifier").Text() != "pub" && !n.Holds(func(n *syntax.Node) bool { return n.Is("use_as_clause") })
	},
}

func outlineOf(_ string, src []byte) (lang.Outline, bool) {
	tree, err := syntax.Parse(syntax.Rust, src)
	if err != nil {
		return lang.Outline{}, false
	}
	read, _ := parse("", src)
	return outlining.Read(tree, read.Functions)
}

// exposed takes "pub" for API in a crate that has a library. An attribute or a trait may call a function unseen.
func exposed(root lang.Folder, file, text string) func(lang.Span) bool {
	crate := path.Dir(file)
	for crate != "." && !root.Has(path.Join(crate, "Cargo.toml")) {
		crate = path.Dir(crate)
	}
	dir := root.Sub(crate)
	isProgram := dir.Has("src/main.rs") && !dir.Has("src/lib.rs") && !strings.Contains(dir.Text("Cargo.toml"), "[lib]")
	tree, err := syntax.Parse(syntax.Rust, []byte(text))
	return func(function lang.Span) bool {
		return err != nil || function.Name == "main" || !tree.Root.Holds(func(n *syntax.Node) bool {
			// The span of a function with attributes begins at them.
			return n.Is("function_item") && n.Row() == function.Start && n.Around("trait_item") == nil && n.Around("impl_item").Get("trait") == nil &&
				(isProgram || n.Child("visibility_modifier").Text() != "pub")
		})
	}
}
