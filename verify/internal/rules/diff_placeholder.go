package rules

import (
	"regexp"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/policy"
)

var diffPlaceholder = Rule[DiffFacts]{
	ID:    "diff-placeholder",
	Level: policy.Warn,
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
				findings = append(findings, findSigns(file.Path, codeLines(file.Path, file.Added, removed), placeholderSigns, signsPerFile)...)
			}
		}
		return findings
	},
}

var placeholderSigns = []lineSign{
	{"elision marker", func(lines []codeLine, i int) bool { return elisionComment.MatchString(lines[i].comment) }},
	{"placeholder comment", func(lines []codeLine, i int) bool {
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

	throwsSomething = regexp.MustCompile(`\b(panic!?\(|throw\b|raise\b|fatalError\(|errors\.New\()`)
	unfinishedText  = regexp.MustCompile("(?i)[\"'`](\\w+:? )?(not (yet )?implemented( yet)?|unimplemented|implement me|todo(:[^\"'`]*)?)[.!]?[\"'`]")
	unfinishedCall  = regexp.MustCompile(`\b(todo|unimplemented)!\(|\bthrow new NotImplemented(Exception|Error)\(\)|(^|=)\s*TODO\(`)
	// In a method, a bare NotImplementedError is how Python says "abstract", so only a function's counts.
	unfinishedPython = regexp.MustCompile(`^( {4}|\t)raise NotImplementedError\b`)

	emptyHandler = regexp.MustCompile(`\bcatch\s*(\([^()]*\))?\s*\{\s*\}|\.catch\(\s*(\(\w*\)|\w+)\s*=>\s*\{\s*\}\s*\)|` +
		`\bif err != nil \{\s*\}|^\s*_ = err\s*$|^\s*except(\s+(Base)?Exception(\s+as \w+)?)?\s*:\s*(pass|\.\.\.)\s*$`)
	opensHandler = regexp.MustCompile(`\b(catch|err|except)\b`)
)

func showsNotImplemented(lines []codeLine, i int) bool {
	line := lines[i]
	return throwsSomething.MatchString(line.bare) && unfinishedText.MatchString(line.code) && !strings.Contains(line.bare, "=") ||
		unfinishedCall.MatchString(line.bare) ||
		unfinishedPython.MatchString(line.bare) && followsSignature(lines, i)
}

// followsSignature reports whether only a docstring lies between a line and the "def" above it.
func followsSignature(lines []codeLine, i int) bool {
	above := neighbour(lines, i, -1).Text
	return strings.HasPrefix(above, "def ") || strings.HasPrefix(above, "async def ") || strings.HasSuffix(strings.TrimSpace(above), `"""`)
}

func showsSwallowedError(lines []codeLine, i int) bool {
	line, next := lines[i], neighbour(lines, i, 1)
	if !opensHandler.MatchString(line.bare) || line.comment != "" || neighbour(lines, i, -1).comment != "" {
		return false
	}
	return emptyHandler.MatchString(line.bare) || next.comment == "" && emptyHandler.MatchString(line.bare+next.bare)
}
