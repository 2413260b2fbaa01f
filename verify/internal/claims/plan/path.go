package plan

import (
	"path"
	"regexp"
	"strings"
	"unicode"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

var (
	// place is what follows a path to point inside the file: ":12-40", "#L12", "::test_name".
	place        = regexp.MustCompile(`(?::~?L?\d[\d\s,L:~+–-]*|#[\w-]+|::?[A-Za-z_][\w:.]*(?:\(\))?)$`)
	extension    = regexp.MustCompile(`\.(?:[a-z][a-z0-9]{0,11}|[A-Z]{1,3}|\*|\{[\w,. ]+\})$`)
	notInPath    = regexp.MustCompile(`://|\(\)|[="'|;]|^[-#]|\s-`)
	notInOddPath = regexp.MustCompile(`://|\(\)|\||\s[=<>&]|^--|\s-\S`)
	bareWord     = regexp.MustCompile(`[^\s,;:、]+(?::[\d-]+)?`)
	bareNames    = markdown.Vocabulary{
		"makefile", "dockerfile", "containerfile", "justfile", "gemfile", "rakefile", "procfile", "jenkinsfile", "pipfile",
		"license", "readme", "changelog", "codeowners", "notice",
	}
)

// cleanPath gives the text as a path with forward slashes, if it can be one.
func cleanPath(text string) (string, bool) {
	clean := normalPath(text)
	if notInPath.MatchString(clean) || strings.Trim(clean, "./") == "" || strings.EqualFold(strings.TrimRight(clean, "."), "n/a") {
		return "", false
	}
	if first, _, spaced := strings.Cut(clean, " "); spaced {
		return clean, strings.Contains(first, "/") && !extension.MatchString(first) && extension.MatchString(clean)
	}
	return clean, strings.Contains(clean, "/") || namesFile(clean)
}

// oddPath gives a name with spaces, quotes or a leading dash, which elsewhere would more likely be a command. Under
// "Test" it still may be, so there it has to start with a folder.
func oddPath(text string, action claims.FileAction) (string, bool) {
	clean := normalPath(text)
	first, _, spaced := strings.Cut(clean, " ")
	edits := action == claims.Create || action == claims.Modify || action == claims.Delete || action == move
	return clean, (edits || strings.Contains(first, "/")) && extension.MatchString(clean) &&
		!notInOddPath.MatchString(clean) && (!spaced || !extension.MatchString(first))
}

func normalPath(text string) string {
	return strings.TrimPrefix(place.ReplaceAllString(strings.ReplaceAll(text, `\`, "/"), ""), "./")
}

func namesFile(clean string) bool {
	base := path.Base(clean)
	return extension.MatchString(base) || bareNames.Is(base) && base != strings.ToLower(base)
}

// surePath tells a path from a symbol such as "state.panels" or a pair of words such as "and/or".
func surePath(clean string) bool {
	return strings.Contains(clean, "/") && (namesFile(clean) || strings.HasSuffix(clean, "/"))
}

// quotePaths puts backticks around the words of plain text that are paths.
func quotePaths(text string) string {
	alone := len(strings.Fields(text)) == 1
	products := productsIn(text)
	return bareWord.ReplaceAllStringFunc(text, func(word string) string {
		name := strings.TrimRight(word, ".")
		if products[name] {
			return word
		}
		clean, ok := cleanPath(name)
		if ok && name != "e.g" && name != "i.e" && (alone || namesFile(clean) || strings.HasSuffix(clean, "/")) {
			return "`" + name + "`"
		}
		return word
	})
}

var productName = regexp.MustCompile(`^(?:[A-Z][A-Za-z0-9]*\.(?:js|io)|[A-Z]*\.NET)$`)

// productsIn finds names such as Node.js. A file can be called so too, but then it stands in a list and not in a sentence.
func productsIn(text string) map[string]bool {
	products := map[string]bool{}
	isProse := func(word string) bool { return !strings.ContainsFunc(word, isNoLetter) && !onlyJoins(word) }
	words := strings.Fields(text)
	for i, word := range words {
		name := strings.TrimRight(word, ".,;:")
		follows, leads := i > 0 && isProse(words[i-1]), name == word && i+1 < len(words) && isProse(words[i+1])
		afterVerb := i > 0 && actionIn(words[i-1]) != ""
		if productName.MatchString(name) && (follows || leads && !afterVerb) {
			products[name] = true
		}
	}
	return products
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) && r != '-' }

func mentions(task claims.Task) []string {
	seen := map[string]bool{}
	for _, file := range task.Files {
		seen[file.Path] = true
	}
	var paths []string
	for line := range strings.Lines(task.Title + "\n" + task.Prose) {
		for _, span := range markdown.Spans(line) {
			for _, word := range bareWord.FindAllString(span.Text, -1) {
				clean, ok := cleanPath(strings.TrimRight(strings.Trim(word, `()"'`), ".)"))
				whole := span.Code && word == span.Text
				if ok && !seen[clean] && (surePath(clean) || whole && namesFile(clean)) {
					seen[clean] = true
					paths = append(paths, clean)
				}
			}
		}
	}
	return paths
}
