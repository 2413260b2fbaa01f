package javascript

import (
	"regexp"
	"strings"
)

var (
	// titledCall ends where the title of it(…), test.only(…) or each(table)(…) begins.
	titledCall   = regexp.MustCompile(`(?:\b(?:it|test|specify|describe|suite)(?:\.\w+)*|[)\x60])\(`)
	titleLiteral = regexp.MustCompile(`^(?:'([^']*)'|"([^"]*)"|\x60([^\x60]*)\x60)`)
	titleOperand = regexp.MustCompile(`^[\w.$]+(?:\([^()]*\)|\[[^\]]*\])?`)
	titleGap     = regexp.MustCompile(`\$\{[^}]*\}|%[sdifjoOp#$]|\$[\w.#]+`)
)

func computedTitles(text string) (templates []*regexp.Regexp) {
	patterns := map[string]bool{}
	for _, call := range titledCall.FindAllStringIndex(text, -1) {
		const longestTitle = 500
		patterns[titlePattern(text[call[1]:min(len(text), call[1]+longestTitle)])] = true
	}
	delete(patterns, "")
	for pattern := range patterns {
		if template, err := regexp.Compile("^" + pattern + "$"); err == nil {
			templates = append(templates, template)
		}
	}
	return templates
}

// titlePattern matches what an expression can compute. It is empty for a title that is all fixed or all computed.
// It matches a title whose backslashes have been taken out.
func titlePattern(expression string) string {
	pieces := titleGap.Split(strings.ReplaceAll(titleTemplate(expression), `\`, ""), -1)
	if len(pieces) < 2 || strings.TrimSpace(strings.Join(pieces, "")) == "" {
		return ""
	}
	for i, piece := range pieces {
		pieces[i] = regexp.QuoteMeta(piece)
	}
	return strings.Join(pieces, ".*")
}

// titleTemplate reads an expression such as 'rejects ' + input, with a placeholder for each computed part.
func titleTemplate(expression string) string {
	var template strings.Builder
	for more := true; more; {
		expression = strings.TrimSpace(expression)
		if match := titleLiteral.FindStringSubmatch(expression); match != nil {
			template.WriteString(strings.Join(match[1:], ""))
			expression = expression[len(match[0]):]
		} else {
			template.WriteString("%s")
			expression = expression[len(titleOperand.FindString(expression)):]
		}
		expression, more = strings.CutPrefix(strings.TrimSpace(expression), "+")
	}
	return template.String()
}
