package observe

import (
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// shortestLine leaves out lines that any code has, such as "return nil".
const shortestLine = 12

var (
	// declaration finds what a snippet defines. Snippets are fragments, which no parser takes.
	declaration = regexp.MustCompile(`(?m)^[\w \t]*?\b(?:func|function|def|fn|fun|class|type|struct|interface|enum)\s+(?:\([^()]*\)\s*)?([\pL_]\w*)|` +
		`([\pL_]\w*)\s*=\s*(?:async\s*)?(?:function\b|\([^()]*\)\s*=>)|^\s*(?:public|private|protected|static|void)\b[^=(\n]*\b([\pL_]\w*)\(`)
	// spanName is a code span that is one name, such as `cart.total()` or `--dry-run`.
	spanName = regexp.MustCompile(`^(?:\w+(?:\.|::))*([\pL_]\w*)(\(.*)?$|^(--\w[\w-]*)`)
	// compound tells an identifier from a plain word.
	compound = regexp.MustCompile(`[a-z0-9][A-Z]|\w_\w|^--`)
	// aboutARun opens a line that tells what a command does, and so may name errors that no source holds.
	aboutARun = markdown.Vocabulary{"run", "expected", "expect"}
)

// promise is what a task spells out.
type promise struct {
	// lines are those of its snippets, by their squeezed form.
	lines map[string]string
	// declared are the functions, types and tests of its snippets.
	declared []string
	// named are the names in its prose, and identifiers those of them that can be nothing but code.
	named, identifiers []string
	// subjects are the names that both its prose and its snippets have.
	subjects []string
}

func promiseOf(task claims.Task) promise {
	p := promise{lines: map[string]string{}}
	for line := range strings.Lines(task.Snippets) {
		line = strings.TrimSpace(strings.TrimPrefix(line, "+"))
		if key := squeeze(line); len(key) >= shortestLine && !commentLine.MatchString(line) {
			p.lines[key] = line
		}
	}
	for _, m := range declaration.FindAllStringSubmatch(task.Snippets, mostSearched) {
		p.declared = append(p.declared, m[1]+m[2]+m[3])
	}
	for line := range strings.Lines(task.Title + "\n" + task.Prose) {
		if aboutARun.Starts(line) {
			continue
		}
		for _, span := range markdown.Spans(line) {
			m := spanName.FindStringSubmatch(span.Text)
			if !span.Code || m == nil || slices.ContainsFunc(task.Files, func(f claims.PlannedFile) bool { return strings.HasSuffix(f.Path, span.Text) }) {
				continue
			}
			name := m[1] + strings.TrimPrefix(m[3], "--")
			p.named = append(p.named, name)
			if strings.Contains(task.Snippets, name) {
				p.subjects = append(p.subjects, name)
			}
			isFunction := m[2] != "" && strings.HasPrefix(span.Text, name)
			if isFunction || compound.MatchString(m[1]+m[3]) {
				p.identifiers = append(p.identifiers, name)
			}
		}
	}
	return p
}

// squeeze drops what a formatter may change in a line.
func squeeze(line string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" \t\r\n;,'\"", r) {
			return -1
		}
		return r
	}, line)
}

// without leaves what the other tasks do not account for. A name belongs to the first task that has it.
func (p promise) without(earlier, later []promise) promise {
	own := promise{lines: map[string]string{}}
	for key, line := range p.lines {
		has := func(other promise) bool { return other.lines[key] != "" }
		if !slices.ContainsFunc(earlier, has) && !slices.ContainsFunc(later, has) {
			own.lines[key] = line
		}
	}
	madeBefore, declaredBefore, namedBefore := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, other := range earlier {
		for _, name := range other.declared {
			madeBefore[name], declaredBefore[name], namedBefore[name] = true, true, true
		}
		for _, name := range other.named {
			madeBefore[name], namedBefore[name] = madeBefore[name] || len(other.lines) == 0, true
		}
	}
	keep := func(names []string, taken map[string]bool) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return taken[name] || len(name) < shortestName })
	}
	own.declared, own.named, own.identifiers = keep(p.declared, declaredBefore), keep(p.named, namedBefore), keep(p.identifiers, namedBefore)
	own.subjects = keep(p.subjects, madeBefore)
	return own
}
