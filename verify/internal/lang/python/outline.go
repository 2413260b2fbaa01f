package python

import (
	"path"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax/outline"
)

var outlining = outline.Grammar{
	Values: []string{"string", "integer", "float", "true", "false"}, Names: []string{"identifier"},
	Functions: []string{"function_definition", "lambda"}, Calls: []string{"call"},
	Collections: []string{"list", "tuple", "set", "dictionary"}, Pairs: []string{"pair", "keyword_argument"}, Indexes: []string{"subscript"},
	Branches: []string{"if_statement", "elif_clause", "conditional_expression"}, Arms: []string{"case_clause"}, Labels: []string{"case_pattern"},
	Computations: []string{"binary_operator", "comparison_operator", "augmented_assignment", "subscript", "interpolation", "for_statement", "for_in_clause", "while_statement"},
	Bindings:     []string{"assignment"}, Spreads: []string{"list_splat", "dictionary_splat"},
	Returns: []string{"return_statement"}, Throws: []string{"raise_statement"}, Effects: []string{"expression_statement"},
	Contains: []string{"startswith", "endswith"}, Constructors: []string{"__init__"},
}

func outlineOf(file string, src []byte) (lang.Outline, bool) {
	tree, err := syntax.Parse(syntax.Python, src)
	if err != nil {
		return lang.Outline{}, false
	}
	grammar := outlining
	// What a package imports, it offers. A name that is given another cannot be followed.
	grammar.Imports = func(n *syntax.Node) bool {
		return n.Is("dotted_name") && n.Parent.Is("import_statement", "import_from_statement") && path.Base(file) != packageMarker
	}
	read, _ := parse("", src)
	return grammar.Read(tree, read.Functions)
}

// exposed takes a module for public unless its name, its __all__ or its package's choice of names says otherwise, or
// the package is a program that offers no names.
func exposed(root lang.Folder, file, text string) func(lang.Span) bool {
	init := root.Text(path.Join(path.Dir(file), packageMarker))
	module := strings.TrimSuffix(path.Base(file), ".py")
	private := strings.Contains("/"+strings.TrimSuffix(file, packageMarker), "/_") || strings.Contains(text, "__all__") ||
		strings.Contains(init, "."+module+" import ") || !strings.Contains(init, "import ") && root.Has(path.Join(path.Dir(file), "__main__.py"))
	open := !private || strings.Contains(init, "."+module+" import *")
	return func(function lang.Span) bool {
		name := function.BareName()
		offered := open || name != function.Name || strings.Contains(init, name) || strings.Contains(text, `"`+name+`"`) || strings.Contains(text, "'"+name+"'")
		return offered && !strings.HasPrefix(name, "_") || strings.HasPrefix(name, "__")
	}
}
