package kept

import (
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// bare is an option without its dashes, as source declares it.
func bare(name string) string { return strings.TrimPrefix(name, "--") }

// hasName says that the changed files have a name or one like it, or had it until this change.
func (e *examiner) hasName(c claim, p claims.Promise) bool {
	text := bare(p.Text)
	switch {
	case e.inFiles[text] || e.removed[text]:
		return true
	case slices.ContainsFunc(c.files(), func(file string) bool { return holdsWord(e.text(file), text) }):
		return true
	case text != p.Text && e.addedStems.share(stems(strings.TrimPrefix(text, "no-"))) == 1:
		// Libraries put an option together from its parts.
		return true
	case len(p.Beside) > 0 && !e.isPartlyMade(p.Beside):
		return true
	case len(p.Beside) > 0 && len(stems(text)) == 1:
		// A plain word is there in any spelling, but only where the change wrote it.
		return e.addedStems[stems(text)[0]]
	}
	words := stems(text)
	if p.Kind == claims.NamedTest || len(telling(stems(text))) < len(words) && slices.Contains(words, "test") {
		return e.hasTestLike(telling(words))
	}
	for _, word := range words {
		if slices.ContainsFunc(e.byStem[word], func(added string) bool { return !e.promised[added] && setOf(stems(added)).share(words) >= alike }) {
			return true
		}
	}
	return len(words) == 0
}

// alike is the share of a name's words that another must have to stand for it.
const alike = 0.65

// isPartlyMade tells a list of things to make from one of things that are only spoken of.
func (e *examiner) isPartlyMade(names []string) bool {
	made := 0
	for _, name := range names {
		made += count(e.added[bare(name)] || strings.HasPrefix(name, "--") && e.addedStems.share(stems(name)) == 1)
	}
	return made >= 2
}

// hasTestLike looks at single lines too, since a promised test may have become a case of another.
func (e *examiner) hasTestLike(words []string) bool {
	return len(words) == 0 || slices.ContainsFunc(e.tests, func(test testBlock) bool {
		if e.promised[test.title] || test.stems.share(words) < alike {
			return false
		}
		return slices.ContainsFunc(append([]string{""}, test.lines...), func(line string) bool { return setOf(stems(test.title+" "+line)).share(words) >= alike })
	})
}

var numeral = regexp.MustCompile(`\d[\d_]*(?:\.\d+)?`)

// hasValue finds a number in the changed files or the task's own, also in another unit or as the name of an HTTP status.
func (e *examiner) hasValue(c claim, p claims.Promise) bool {
	value, err := strconv.ParseFloat(p.Text, 64)
	if err != nil || e.catchesUp {
		return true
	}
	if status := stems(http.StatusText(int(value))); len(status) > 0 && slices.ContainsFunc(e.byStem[status[0]], func(added string) bool {
		return setOf(stems(added)).share(status) == 1
	}) {
		return true
	}
	if e.numbers == nil {
		e.numbers = map[float64]bool{}
		for _, file := range e.files {
			if file.Class != policy.Docs {
				addNumbers(e.numbers, e.text(file.Path))
			}
		}
	}
	own := map[float64]bool{}
	for _, file := range c.files() {
		addNumbers(own, e.text(file))
	}
	forms := []float64{value, value - 1, value + 1, value * 100}
	if p.Measured {
		for _, factor := range []float64{60, 100, 1000, 1024, 3600, 86400, 1024 * 1024} {
			forms = append(forms, value*factor, value/factor)
		}
	}
	return slices.ContainsFunc(forms, func(form float64) bool { return e.numbers[form] || own[form] })
}

func addNumbers(numbers map[float64]bool, text string) {
	for _, written := range numeral.FindAllString(text, -1) {
		if number, err := strconv.ParseFloat(strings.ReplaceAll(written, "_", ""), 64); err == nil {
			numbers[number] = true
		}
	}
}

// matcher takes a pattern as plain text too, since planners write both.
func matcher(pattern string) func(string) bool {
	compiled, err := regexp.Compile(pattern)
	return func(text string) bool {
		return strings.Contains(text, pattern) || err == nil && compiled.MatchString(text)
	}
}

// hasPattern says that some changed file matches, or that the changed files have every name in the pattern.
func (e *examiner) hasPattern(pattern string) bool {
	matches := matcher(pattern)
	for _, file := range e.files {
		if file.Class != policy.Docs && matches(e.text(file.Path)) {
			return true
		}
	}
	return e.inFiles.share(name.FindAllString(pattern, -1)) == 1
}

// isExact says that a promise holds just as it is stated.
func (e *examiner) isExact(c claim, p claims.Promise) bool {
	in := func(file string, holds func(string) bool) bool {
		return slices.ContainsFunc(c.resolve(file), func(found string) bool { return e.text(found) != "" && holds(e.text(found)) })
	}
	switch p.Kind {
	case claims.File:
		return in(p.Text, func(string) bool { return true })
	case claims.Pattern:
		return in(p.In, matcher(p.Text))
	case claims.Length:
		least, err := strconv.Atoi(p.Text)
		return err == nil && in(p.In, func(text string) bool { return strings.Count(text, "\n")+1 > least })
	}
	return p.Kind == claims.Name && e.inFiles[p.Text]
}
