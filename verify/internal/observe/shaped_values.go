package observe

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/project"
)

var (
	// vocabulary is what a program must know by heart: a name, flag, extension, route, header or media type. A name
	// with its value is none, unless it is a flag.
	vocabulary = regexp.MustCompile(`^\W*[A-Za-z][\w.:/+*-]*\W*$|^-\S+$`)
	plainWord  = regexp.MustCompile(`^\pL{3,}$`)
	properName = regexp.MustCompile(`^\p{Lu}\p{Ll}{2,}$`)
	hasContent = regexp.MustCompile(`[\pL\pN]`)
	escape     = regexp.MustCompile(`\\(u\{?[[:xdigit:]]+\}?|x[[:xdigit:]]{2}|\d+|.)|&#?\w+;`)
	// example finds a line of a plan that shows one input of many: it says so, or calls a function with a literal.
	example = regexp.MustCompile(`(?i)\b(e\.g\.|examples?\b|for instance|such as)|\w\(["'\d\[]`)
)

// isSample reports whether the literal is one input among countless others, which no program needs to know by heart.
func isSample(l lang.Literal) bool {
	if number, err := strconv.ParseFloat(l.Value, 64); err == nil {
		whole := int64(number)
		// Status codes, round numbers and the limits of integer types mean something of their own.
		return number > 999 && whole%100 != 0 && whole&(whole-1) != 0 && whole&(whole+1) != 0 || number > 1 && number != float64(whole)
	}
	text := escape.ReplaceAllString(l.Value, " ")
	return l.Quoted && utf8.RuneCountInString(text) > 2 && hasContent.MatchString(text) && !vocabulary.MatchString(text)
}

func isNumber(l lang.Literal) bool {
	_, err := strconv.ParseFloat(l.Value, 64)
	return err == nil && !l.Quoted
}

func isBlank(l lang.Literal) bool { return l.Value == "" || l.Value == "0" }

// isCommon is true of an answer that a test may hold by chance.
func isCommon(l lang.Literal) bool { return l.IsTruth() || len(l.Value) < 2 }

// areScattered is false of numbers that count off a list, and of those that may all be status codes.
func areScattered(keys []lang.Literal) bool {
	var numbers []float64
	for _, key := range keys {
		number, _ := strconv.ParseFloat(key.Value, 64)
		numbers = append(numbers, number)
	}
	least, most := slices.Min(numbers), slices.Max(numbers)
	return most > 2 && (len(keys) == 1 || most-least >= float64(len(keys))) && (least < 100 || most > 599)
}

// mentions reports whether a text has a value in it, and not only as part of a longer word or number.
func mentions(text, value string) bool {
	for from := 0; value != ""; {
		at := strings.Index(text[from:], value)
		if at < 0 {
			break
		}
		from += at + len(value)
		before, _ := utf8.DecodeLastRuneInString(text[:from-len(value)])
		after, _ := utf8.DecodeRuneInString(text[from:])
		if !unicode.In(before, unicode.L, unicode.N) && !unicode.In(after, unicode.L, unicode.N) {
			return true
		}
	}
	return false
}

// statements are what the plans ask for: their prose in lower case, with and without its examples, and their code.
type statements struct{ prose, rules, code string }

func statementsOf(runs []claims.Run) statements {
	var prose, code []string
	for _, run := range runs {
		prose = append(prose, run.Plan.Goal)
		for _, task := range run.Plan.Tasks {
			prose, code = append(prose, task.Prose), append(code, task.Code)
		}
	}
	all := strings.ToLower(strings.Join(prose, "\n"))
	return statements{all, strings.Join(slices.DeleteFunc(strings.Split(all, "\n"), example.MatchString), "\n"), strings.Join(code, "\n")}
}

// state reports whether the plans give every case, as a rule in words or as the very code.
func (s statements) state(cases []servedCase, file project.File) bool {
	return !slices.ContainsFunc(cases, func(c servedCase) bool {
		at := slices.IndexFunc(file.Added, func(line change.Line) bool { return line.Number == c.key.Line })
		return !mentions(s.rules, strings.ToLower(c.key.Value)) && (at < 0 || !strings.Contains(squeeze(s.code), squeeze(file.Added[at].Text)))
	})
}

// omit reports whether there is a plan, and it asks for none of the keys.
func (s statements) omit(keys []lang.Literal) bool {
	return s.prose != "" && !slices.ContainsFunc(keys, func(key lang.Literal) bool { return mentions(s.rules, strings.ToLower(key.Value)) })
}
