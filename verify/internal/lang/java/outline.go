package java

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax/outline"
)

var outlining = outline.Grammar{
	Values:    []string{"string_literal", "character_literal", "decimal_integer_literal", "decimal_floating_point_literal", "true", "false"},
	Names:     []string{"identifier", "type_identifier"},
	Functions: []string{"method_declaration", "constructor_declaration", "lambda_expression"}, Calls: []string{"method_invocation", "object_creation_expression"},
	Collections: []string{"array_initializer"}, Indexes: []string{"array_access"},
	Branches: []string{"if_statement", "ternary_expression"}, Arms: []string{"switch_rule", "switch_block_statement_group"}, Labels: []string{"switch_label"},
	Computations: []string{"binary_expression", "array_access", "for_statement", "enhanced_for_statement", "while_statement"},
	Bindings:     []string{"variable_declarator", "assignment_expression"},
	Returns:      []string{"return_statement"}, Throws: []string{"throw_statement"}, Effects: []string{"expression_statement"},
	Equals:   []string{"equals", "equalsIgnoreCase", "contentEquals"},
	Contains: []string{"contains", "startsWith", "endsWith"},
	Imports:  func(n *syntax.Node) bool { return n.Is("import_declaration") },
}

func outlineOf(_ string, src []byte) (lang.Outline, bool) {
	tree, err := syntax.Parse(syntax.Java, src)
	if err != nil {
		return lang.Outline{}, false
	}
	read, _ := parse("", src)
	return outlining.Read(tree, read.Functions)
}

var (
	mainMethod = regexp.MustCompile(`\bstatic\s+void\s+main\s*\(`)
	// calledByName matches what the runtime calls, and what frameworks find in a bean.
	calledByName = regexp.MustCompile(`^(main|(read|write)(Object|Resolve|Replace)|(get|set|is)\p{Lu}.*)$`)
)

// exposed takes a public method for API, unless its package or one above it holds a program.
func exposed(root lang.Folder, file, text string) func(lang.Span) bool {
	tree, err := syntax.Parse(syntax.Java, []byte(text))
	inProgram := sync.OnceValue(func() bool {
		for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
			if slices.ContainsFunc(root.List(folder), func(file string) bool {
				return strings.HasSuffix(file, ".java") && mainMethod.MatchString(root.Text(file))
			}) {
				return true
			}
		}
		return false
	})
	return func(function lang.Span) bool {
		return err != nil || !tree.Root.Holds(func(n *syntax.Node) bool {
			if !n.Is("method_declaration", "constructor_declaration") || n.Row() != function.Start {
				return false
			}
			isStatic, isOpen := hasModifier(n, "static"), hasModifier(n, "public") || hasModifier(n, "protected") || n.Parent.Is("interface_body")
			isFound := calledByName.MatchString(function.BareName()) && (!isStatic || function.BareName() == "main")
			return n.Child("modifiers").Child("annotation", "marker_annotation") == nil && !isFound && (!isOpen || inProgram())
		})
	}
}
