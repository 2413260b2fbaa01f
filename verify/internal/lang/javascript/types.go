package javascript

import "github.com/proofmark/proofmark/verify/internal/lang/syntax"

// longestTypeArguments keeps a long row of comparisons from being searched again and again for a closing ">".
const longestTypeArguments = 500

// afterAngles steps over the type arguments or parameters at i. It stays at i if there are none.
func (ts tokens) afterAngles(i int) int {
	if !ts.Is(i, "<") {
		return i
	}
	depth := 0
	for j, steps := i, 0; j < len(ts.Tokens) && steps < longestTypeArguments; j, steps = ts.After(j), steps+1 {
		switch ts.At(j).Text {
		case "<":
			depth++
		case "<<":
			depth += 2
		case ">":
			if depth--; depth == 0 {
				return j + 1
			}
		case ";", "&&", "||", ")", "]", "}":
			return i
		}
	}
	return i
}

// afterType steps over the TypeScript type that begins at i.
func (ts tokens) afterType(i int) int {
	for conditions := 0; i < len(ts.Tokens); i++ {
		for ts.Is(i, "|", "&", "-", "keyof", "typeof", "readonly", "infer", "unique", "asserts", "abstract", "new") {
			i++
		}
		operand := ts.afterAngles(i)
		if ts.At(operand).Kind == syntax.Mark && !ts.Is(operand, "(", "[", "{") {
			return operand
		}
		i = ts.afterSuffixes(operand)
		switch {
		case ts.Is(i, "=>") && ts.isParameterList(operand), ts.Is(i, "|", "&", ".", "is"):
		case ts.Is(i, "extends"):
			conditions++
		case conditions > 0 && ts.Is(i, "?"):
		case conditions > 0 && ts.Is(i, ":"):
			conditions--
		default:
			return i
		}
	}
	return i
}

func (ts tokens) afterSuffixes(operand int) int {
	i := ts.After(operand)
	if ts.Is(operand, "import") {
		i = ts.After(i)
	}
	for i = ts.afterAngles(i); ts.Is(i, "[") && !ts.StartsLine(i); {
		i = ts.After(i)
	}
	return i
}

// isParameterList tells the start of a function type from a type in parentheses.
func (ts tokens) isParameterList(i int) bool {
	return ts.Is(i, "(") && (ts.Is(i+1, ")", "...") || !ts.Is(i+1, "(") && ts.Is(ts.After(i+1), ":", ",", "?", ")"))
}

// afterTypeOnly steps over TypeScript in which "name: () => x" is no function. It stays at i if none begins there.
func (ts tokens) afterTypeOnly(i int) int {
	named := ts.At(i+1).Kind == syntax.Word && !ts.StartsLine(i+1)
	switch {
	case ts.Is(i-1, "."):
	case ts.Is(i, "type") && named && ts.Is(ts.afterAngles(i+2), "="):
		return ts.afterType(ts.afterAngles(i+2) + 1)
	case ts.Is(i, "interface") && named, ts.Is(i, "declare") && ts.Is(i+1, "module", "namespace", "global", "class"):
		return ts.After(ts.bodyOf(i))
	case ts.Is(i, "as", "satisfies") && ts.endsValue(i-1) && !ts.StartsLine(i):
		return ts.afterType(i + 1)
	case ts.Is(ts.afterAngles(i), "(", "{") && ts.At(i-1).Kind == syntax.Word && !ts.Is(i-1, "async"):
		return ts.afterAngles(i)
	}
	return i
}

// bodyOf finds the brace that opens the class or interface declared at i, or else the end of the statement.
func (ts tokens) bodyOf(i int) int {
	for i < len(ts.Tokens) && !ts.Is(i, "{", ";", ")", "]", "}") {
		i = max(ts.After(i), ts.afterAngles(i))
	}
	return i
}
