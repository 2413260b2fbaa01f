package code

// longestTypeArguments keeps a long row of comparisons from being searched again and again for a closing ">".
const longestTypeArguments = 500

// afterAngles steps over the type arguments or parameters at i. It stays at i if there are none.
func (ts tokens) afterAngles(i int) int {
	if !ts.is(i, "<") {
		return i
	}
	depth := 0
	for j, steps := i, 0; j < len(ts) && steps < longestTypeArguments; j, steps = ts.after(j), steps+1 {
		switch ts[j].text {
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
	for conditions := 0; i < len(ts); i++ {
		for ts.is(i, "|", "&", "-", "keyof", "typeof", "readonly", "infer", "unique", "asserts", "abstract", "new") {
			i++
		}
		operand := ts.afterAngles(i)
		if ts.at(operand).kind == mark && !ts.is(operand, "(", "[", "{") {
			return operand
		}
		i = ts.afterSuffixes(operand)
		switch {
		case ts.is(i, "=>") && ts.isParameterList(operand), ts.is(i, "|", "&", ".", "is"):
		case ts.is(i, "extends"):
			conditions++
		case conditions > 0 && ts.is(i, "?"):
		case conditions > 0 && ts.is(i, ":"):
			conditions--
		default:
			return i
		}
	}
	return i
}

func (ts tokens) afterSuffixes(operand int) int {
	i := ts.after(operand)
	if ts.is(operand, "import") {
		i = ts.after(i)
	}
	for i = ts.afterAngles(i); ts.is(i, "[") && !ts.startsLine(i); {
		i = ts.after(i)
	}
	return i
}

// isParameterList tells the start of a function type from a type in parentheses.
func (ts tokens) isParameterList(i int) bool {
	return ts.is(i, "(") && (ts.is(i+1, ")", "...") || !ts.is(i+1, "(") && ts.is(ts.after(i+1), ":", ",", "?", ")"))
}

// afterTypeOnly steps over TypeScript in which "name: () => x" is no function. It stays at i if none begins there.
func (ts tokens) afterTypeOnly(i int) int {
	named := ts.at(i+1).kind == word && !ts.startsLine(i+1)
	switch {
	case ts.is(i-1, "."):
	case ts.is(i, "type") && named && ts.is(ts.afterAngles(i+2), "="):
		return ts.afterType(ts.afterAngles(i+2) + 1)
	case ts.is(i, "interface") && named, ts.is(i, "declare") && ts.is(i+1, "module", "namespace", "global", "class"):
		return ts.after(ts.bodyOf(i))
	case ts.is(i, "as", "satisfies") && ts.endsValue(i-1) && !ts.startsLine(i):
		return ts.afterType(i + 1)
	case ts.is(ts.afterAngles(i), "(", "{") && ts.at(i-1).kind == word && !ts.is(i-1, "async"):
		return ts.afterAngles(i)
	}
	return i
}

// bodyOf finds the brace that opens the class or interface declared at i, or else the end of the statement.
func (ts tokens) bodyOf(i int) int {
	for i < len(ts) && !ts.is(i, "{", ";", ")", "]", "}") {
		i = max(ts.after(i), ts.afterAngles(i))
	}
	return i
}
