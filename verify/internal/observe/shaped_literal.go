package observe

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// literal is a string, number or truth value, with the text around it on its line.
type literal struct {
	value, before, after string
	quoted               bool
	place                claims.Place
}

// literalContext is how many bytes on either side of a literal say what it is for.
const literalContext = 120

var (
	literalText = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|` + "`[^`]*`" + `|\b(\d[\d_]*(\.\d+)?|(?i:true|false))\b|\s(//|#) .*`)
	// vocabulary is what a program must know by heart: a name, flag, extension, route, header or media type.
	vocabulary = regexp.MustCompile(`^[-./:_@$]*[A-Za-z][\w.:/+*=-]*$`)
	properName = regexp.MustCompile(`^\p{Lu}\p{Ll}{2,}$`)
	hasContent = regexp.MustCompile(`[\pL\pN]`)
	escape     = regexp.MustCompile(`\\(u\{?[[:xdigit:]]+\}?|x[[:xdigit:]]{2}|\d+|.)|&#?\w+;`)
)

func literalsIn(file string, lines []change.Line) []literal {
	var found []literal
	for _, line := range lines {
		if commentLine.MatchString(line.Text) {
			continue
		}
		for _, match := range literalText.FindAllStringIndex(line.Text, -1) {
			start, end := match[0], match[1]
			l := literal{
				value:  line.Text[start:end],
				before: line.Text[max(0, start-literalContext):start],
				after:  line.Text[end:min(len(line.Text), end+literalContext)],
				place:  claims.Place{Path: file, Line: line.Number},
			}
			if commentLine.MatchString(l.value) {
				break
			}
			if l.quoted = strings.ContainsAny(l.value[:1], "\"'`"); l.quoted {
				l.value = l.value[1 : len(l.value)-1]
			}
			found = append(found, l)
		}
	}
	return found
}

// isSample reports whether the literal is one input among countless others, which no program needs to know by heart.
func (l literal) isSample() bool {
	if number, err := strconv.ParseFloat(l.value, 64); err == nil {
		whole := int64(number)
		// Status codes, round numbers and the limits of integer types mean something of their own.
		return number > 999 && whole%100 != 0 && whole&(whole-1) != 0 && whole&(whole+1) != 0 || number > 1 && number != float64(whole)
	}
	text := escape.ReplaceAllString(l.value, " ")
	return utf8.RuneCountInString(text) > 2 && hasContent.MatchString(text) && !vocabulary.MatchString(l.value)
}

// greets reports whether the literal is a text built around a name, as "Hello, Ada" is.
func (l literal) greets(name literal) bool {
	return properName.MatchString(name.value) && strings.Contains(l.value, " "+name.value)
}

func (l literal) isTruth() bool {
	return !l.quoted && (strings.EqualFold(l.value, "true") || strings.EqualFold(l.value, "false"))
}

func (l literal) isCommon() bool { return l.isTruth() || len(l.value) < 2 }

// splitInlineTests parts the added lines of a source file that holds its own tests.
func splitInlineTests(languages lang.Set, head *change.Tree, file project.File) (product, tests []change.Line, err error) {
	if !file.HasInlineTests() {
		return file.Added, nil, nil
	}
	src, err := head.ReadIfFile(file.Path)
	spans := languages.Tests(file.Path, src)
	for _, line := range file.Added {
		for len(spans) > 0 && spans[0].End < line.Number {
			spans = spans[1:]
		}
		if len(spans) > 0 && spans[0].Start <= line.Number {
			tests = append(tests, line)
		} else {
			product = append(product, line)
		}
	}
	return product, tests, err
}
