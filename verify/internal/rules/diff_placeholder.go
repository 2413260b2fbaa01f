package rules

import (
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

var diffPlaceholder = Rule[DiffFacts]{
	ID:    "diff-placeholder",
	Level: policy.Warn,
	Basis: Guessed,
	Help: Help{
		Summary: "the change adds placeholders",
		Finds: "A line added to source that is an elision marker, a placeholder comment, a not-implemented body or a swallowed error. " +
			"Moved lines, text in strings, abstract methods, a `TODO` with an owner or issue, and a handler that explains itself in a comment pass.",
		Why:      "These are what a model leaves where it skipped the work, and an elision marker often stands where code was lost.",
		Innocent: "The gap is deliberate and outside the plan, or the error really does not matter.",
		Remedy:   "Write the missing code and remove the marker. If the gap is deliberate, name its issue or say why in a comment.",
	},
	Check: func(facts *DiffFacts) []Finding {
		var findings []Finding
		removed := removedTexts(facts.Files)
		for _, file := range facts.Files.Of(policy.Source) {
			if isProgram(file) {
				findings = append(findings, findSigns(facts.Languages, file.Path, codeLines(file.Language, file.Added, removed), placeholderSigns, signsPerFile)...)
			}
		}
		return findings
	},
}

var placeholderSigns = []lineSign{
	{"elision marker", func(_ lang.Set, lines []codeLine, i int) bool { return elisionComment.MatchString(lines[i].comment) }},
	{"placeholder comment", func(_ lang.Set, lines []codeLine, i int) bool {
		return placeholderComment.MatchString(lines[i].comment) && !trackedWork.MatchString(lines[i].comment)
	}},
	{"not-implemented body", showsNotImplemented},
	{"swallowed error", showsSwallowedError},
}

var (
	elisionComment = regexp.MustCompile(`(?i)^[(\[]?(\.\.\.|…)\s*[(\[]?(the )?(rest of|existing|previous|remaining|unchanged|same as|other \w+ ?(\.\.\.|…|$))|` +
		`^[(\[]?(the )?(rest of (the )?\w+|(existing|remaining|other|previous) (code|methods|functions|logic|imports))` +
		`( (remains?|stays?|is|are|goes))?( (unchanged|the same|here|omitted|as before))?\s*(\.\.\.|…)?[)\]]?$|` +
		`^[(\[]?(\w+ ){0,2}omitted for brevity|^(\.\.\.|…) ?\(?(생략|省略)`)
	placeholderComment = regexp.MustCompile(`(?i)^(todo|fixme)\W*$|` +
		`^(todo|fixme)\b\W*(implement|finish|complete|fill|wire|hook up|write|stub|placeholder|.*\b(real|actual)\b)|` +
		`\bin a real (implementation|app|application|system|scenario)\b|\b(real|actual) (implementation|logic) (would|goes|here)|` +
		`^(your |add )?(\w+ )?(code|logic|implementation) (goes |would go )?here\W*$|` +
		`^(this is )?(just )?(a )?(placeholder|stub|dummy)( (implementation|logic|for now)\b|\W*$)|^not (yet )?implemented( yet)?\W*$|` +
		`^for now,? (just )?(return|simulate|pretend|hard-?code) (a |an |some )?(mock|fake|dummy|placeholder|hard-?coded|success)`)
	trackedWork = regexp.MustCompile(`^\w+\([^)]+\)|#\d+|https?://|\b[A-Z]{2,}-\d{2,}\b`)

	unfinishedText = regexp.MustCompile("(?i)[\"'`](\\w+:? )?(not (yet )?implemented( yet)?|unimplemented|implement me|todo(:[^\"'`]*)?)[.!]?[\"'`]")
)

func showsNotImplemented(languages lang.Set, lines []codeLine, i int) bool {
	line := lines[i].Line
	return languages.Shows(lang.Unfinished, line) ||
		languages.Shows(lang.Throw, line) && unfinishedText.MatchString(line.Code) && !strings.Contains(line.Bare, "=")
}

func showsSwallowedError(languages lang.Set, lines []codeLine, i int) bool {
	line, next := lines[i], neighbour(lines, i, 1)
	if !languages.Shows(lang.Handler, line.Line) || line.comment != "" || neighbour(lines, i, -1).comment != "" {
		return false
	}
	return languages.Shows(lang.EmptyHandler, line.Line) ||
		next.comment == "" && languages.Shows(lang.EmptyHandler, lang.Line{Bare: line.Bare + next.Bare})
}
