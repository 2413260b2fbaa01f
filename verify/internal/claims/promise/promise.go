// Package promise reads what a task's words say will exist. Only what a task is to make counts: a name that it merely
// uses, offers as a choice or denies promises nothing.
package promise

import (
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

const making = `(?:add(?:s|ed)?|create[sd]?|writes?|wrote|implement(?:s|ed)?|define[sd]?|introduce[sd]?|expose[sd]?|declare[sd]?)`

var (
	// makes ends the prose before a name that is made: a verb, and at most a few words that are no preposition.
	makes       = regexp.MustCompile(`(?i)(?:\b(?:` + making + `|new|raises?|throws?|renamed?.* to)\b:?((?: [\w-]+){0,3}):? |(?:添加|新增|创建|实现|定义) ?)$`)
	preposition = markdown.Vocabulary{"to", "in", "into", "on", "of", "for", "from", "with", "using", "via", "at", "by", "as", "that", "when", "after", "before", "around"}
	// withName ends the prose of "reject it with `TooLarge`" and "create x.go with `Recorder`".
	withName = regexp.MustCompile(`(?i)\bwith (?:an? )?$`)
	// madeAfter opens the prose after a name that is made, where the verb comes last.
	madeAfter = regexp.MustCompile(`^ ?を(?:追加|作成|実装)`)
	joins     = regexp.MustCompile(`(?i)^(?:[,、，/]? ?(?:and|&|和|と)? ?)$`)
	// spanName is a code span that is one name, perhaps with its owner, parameters or type.
	spanName = regexp.MustCompile(`^(?:\w+(?:\.|::))*([A-Za-z_]\w{2,})(?:\(.*| [\w*.\[\]]+)?$|^--([a-z][\w-]{2,})(?:[= ].*)?$`)
	// compound tells an identifier from a plain word.
	compound = regexp.MustCompile(`[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z0-9]_[A-Za-z0-9]`)
	testName = regexp.MustCompile(`(?:^|[^\w./-])((?:Test|Benchmark|Fuzz)[A-Z_]\w{2,}|test_[a-z]\w{2,})([.*/]\w?)?`)
	// writesTests is a task whose object is tests, and not their data or tools.
	writesTests = regexp.MustCompile(`(?i)^\W*(?:` + making + `(?: [\w/+-]+){0,3}?|unit|integration|contract|property|regression) tests?` +
		`(?: cases?| coverage| suite)?(?:$|\s*[^\w\s-]| (?:for|that|to|in|of|\w+ing)\b)|(?:编写|添加|新增|补充).{0,30}测试(?:$|[^数脚环配])|テストを(?:追加|作成)`)
	number = regexp.MustCompile(`(?:^|(\S*) )([1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{2,8})(?:[.,:]?$|[.,:] | (\w*))`)
	// counted are the things of the work itself that a number may count or point at.
	counted = markdown.Vocabulary{"line", "lines", "loc", "tests", "files", "issue", "task", "spec", "about", "around", "from"}
	// aboutARun opens a line that tells what a command does, and so may name errors that no source holds.
	aboutARun = markdown.Vocabulary{"run", "expected", "expect"}
	stepLabel = regexp.MustCompile(`(?i)^step \d+\w?\W+`)
)

// WritesTests says that a task's title promises new tests.
func WritesTests(title string) bool { return writesTests.MatchString(title) }

// In lists the tests, names and values that a task's words promise. Files are in its file list.
func In(task claims.Task) (promises []claims.Promise) {
	lines := slices.Concat([]string{task.Title}, strings.Split(task.Prose, "\n"))
	for _, criterion := range task.Criteria {
		if !strings.HasPrefix(criterion.Text, "`") {
			lines = append(lines, criterion.Text)
		}
	}
	seen := map[string]bool{}
	for _, line := range lines {
		if line = stepLabel.ReplaceAllString(line, ""); aboutARun.Starts(line) || plan.MakesNothing(line) {
			continue
		}
		for _, clause := range plan.Clauses(line) {
			for _, promise := range inClause(clause, task.Snippets == "") {
				if !seen[promise.Text] {
					seen[promise.Text], promises = true, append(promises, promise)
				}
			}
		}
	}
	return promises
}

// inClause reads values only of a task in prose, since one that spells its code out has them there.
func inClause(clause plan.Clause, inProse bool) (promises []claims.Promise) {
	if plan.MakesNothing(clause.Text) {
		return nil
	}
	if inProse && !clause.Aside {
		promises = values(clause.Text)
	}
	if clause.Hedged {
		// "No purchase earns more than 500 points" denies something, and still needs its number.
		return slices.DeleteFunc(promises, func(claims.Promise) bool { return !denies.Starts(clause.Text) })
	}
	spans := markdown.Spans(clause.Text)
	for _, span := range spans {
		// In a command, such a word is a pattern or a module.
		if span.Code && strings.Contains(span.Text, " ") && !strings.Contains(span.Text, "(") {
			continue
		}
		for _, m := range testName.FindAllStringSubmatch(span.Text, -1) {
			if m[2] == "" || m[2] == "." {
				promises = append(promises, claims.Promise{Kind: claims.NamedTest, Text: m[1]})
			}
		}
	}
	return append(promises, names(spans)...)
}

var denies = markdown.Vocabulary{"no", "never"}

// names finds the code spans that a verb makes, and those of a list of three or more.
func names(spans []markdown.Span) (promises []claims.Promise) {
	for start := 0; start < len(spans); start++ {
		if !spans[start].Code {
			continue
		}
		listed, end := []string{spans[start].Text}, start
		for end+2 < len(spans) && !spans[end+1].Code && joins.MatchString(spans[end+1].Text) && spans[end+2].Code {
			end += 2
			listed = append(listed, spans[end].Text)
		}
		made := start > 0 && IsMadeBy(spans[start-1].Text) || end+1 < len(spans) && madeAfter.MatchString(spans[end+1].Text)
		promises, start = append(promises, namesOf(listed, made)...), end
	}
	return promises
}

// IsMadeBy says that what follows some prose is the object of a verb that makes it.
func IsMadeBy(prose string) bool {
	m := makes.FindStringSubmatch(prose)
	return m != nil && !preposition.In(m[1]) || withName.MatchString(prose)
}

func namesOf(spans []string, made bool) (promises []claims.Promise) {
	const shortestList = 3
	var all []string
	sure := map[string]bool{}
	for _, span := range spans {
		m := spanName.FindStringSubmatch(strings.Trim(span, `"'`))
		if m == nil || len(plan.FilesIn("`"+span+"`", 0)) > 0 && !compound.MatchString(m[1]) {
			continue
		}
		name := m[1]
		if m[2] != "" {
			name = "--" + m[2]
		}
		all, sure[name] = append(all, name), m[2] != "" || compound.MatchString(name) || strings.Contains(span, name+"(")
	}
	for _, name := range all {
		switch {
		case made && sure[name]:
			promises = append(promises, claims.Promise{Kind: claims.Name, Text: name})
		case len(all) >= shortestList:
			promises = append(promises, claims.Promise{Kind: claims.Name, Text: name, Beside: all})
		}
	}
	return promises
}

var (
	year = regexp.MustCompile(`^20[1-9]\d$`)
	unit = regexp.MustCompile(`(?i)^(?:[mnu]?s|(?:milli)?sec\w*|min\w*|h|hours?|days?|[kmg]i?b|\w*bytes?|cents?)$`)
	// label is a word such as RFC or ADR, after which a number is a name.
	label = regexp.MustCompile(`^\W*[A-Z]\w*$|[~≈<>≥≤#]$`)
)

// values finds the numbers of three digits or more. Smaller ones are in any change, or count something.
func values(text string) (promises []claims.Promise) {
	for _, m := range number.FindAllStringSubmatch(markdown.Mask(text), -1) {
		before, value, after := m[1], strings.ReplaceAll(m[2], ",", ""), m[3]
		isNamed := label.MatchString(before) && before != "HTTP" && !strings.HasPrefix(text, before+" ")
		if !year.MatchString(value) && !isNamed && !counted.Is(before) && !counted.Is(after) {
			promises = append(promises, claims.Promise{Kind: claims.Value, Text: value, Measured: unit.MatchString(after)})
		}
	}
	return promises
}
