package rust

import (
	"slices"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/lang/syntax"
)

// attributesOf gives what is between the brackets of an item's attributes, and the node at which the item begins with them.
func attributesOf(item *syntax.Node) (first *syntax.Node, attributes []*syntax.Node) {
	first = item
	for !item.Is("attribute_item") && first.Beside(-1).Is("attribute_item") {
		first = first.Beside(-1)
		attributes = append(attributes, first.Child("attribute"))
	}
	// A match arm and a field's value hold their own.
	for _, child := range item.Children {
		if !child.Is("attribute_item") || !item.Is("match_arm", "field_initializer", "shorthand_field_initializer") {
			break
		}
		attributes = append(attributes, child.Child("attribute"))
	}
	return first, attributes
}

// marksTest is true of #[test], and of its kin such as #[tokio::test].
func marksTest(attribute *syntax.Node) bool {
	name := ""
	for n := range attribute.Inside("token_tree") {
		if n.Is("token_tree", "=") {
			break
		}
		if n.Is("identifier") {
			name = n.Text()
		}
	}
	return name == "test" || name == "rstest" || name == "test_case"
}

// needsTest is true of cfg(test), and of cfg(all(test, …)).
func needsTest(attribute *syntax.Node) bool {
	return attribute.First().Text() == "cfg" && listsTest(attribute.Get("arguments"))
}

func listsTest(conditions *syntax.Node) bool {
	return slices.ContainsFunc(conditions.Parts(), func(n *syntax.Node) bool {
		return n.Text() == "test" || n.Text() == "all" && listsTest(n.Beside(1))
	})
}

func (r *reader) findTestOnly(n *syntax.Node) {
	first, attributes := attributesOf(n)
	inside := n
	if n.Is("mod_item") {
		inside = n.Get("body")
	}
	for _, inner := range inside.Parts() {
		if inner.Is("inner_attribute_item") {
			attributes = append(attributes, inner.Child("attribute"))
		}
	}
	if !slices.ContainsFunc(attributes, needsTest) && !slices.ContainsFunc(attributes, marksTest) {
		for _, child := range n.Children {
			r.findTestOnly(child)
		}
		return
	}
	r.TestOnly = append(r.TestOnly, n.SpanFrom(first, ""))
	for r.testOnly[n] = true; first != n; first = first.Beside(1) {
		r.testOnly[first] = true
	}
}

// testAt reads a test function. In a macro such as proptest! it is a row of tokens, and n is its "fn".
func testAt(n *syntax.Node) (lang.Span, bool) {
	if n.Is("function_item") {
		first, attributes := attributesOf(n)
		return n.SpanFrom(first, n.Get("name").Text()), slices.ContainsFunc(attributes, marksTest)
	}
	if !n.Is("fn") || !n.Parent.Is("token_tree", "token_repetition") {
		return lang.Span{}, false
	}
	first, body, isTest := n, n.Beside(1), false
	for first.Beside(-1).Is("async", "pub", "unsafe") {
		first = first.Beside(-1)
	}
	for ; first.Beside(-2).Is("#") && first.Beside(-1).Is("token_tree"); first = first.Beside(-2) {
		isTest = isTest || marksTest(first.Beside(-1))
	}
	for isTest && body != nil && !body.Is("fn") && body.Child("{") == nil {
		body = body.Beside(1)
	}
	if !isTest || !body.Is("token_tree") {
		return lang.Span{}, false
	}
	return body.SpanFrom(first, n.Beside(1).Text()), true
}
