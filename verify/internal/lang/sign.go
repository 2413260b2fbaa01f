package lang

import (
	"regexp"
	"slices"
)

// Meaning is what a line of code gives away.
type Meaning int

// The meanings that a language can recognise.
const (
	Mock         Meaning = iota // it imports or calls a mocking library
	Throw                       // it raises or makes an error
	Unfinished                  // it says that a body is not implemented
	Handler                     // it may begin to handle an error
	EmptyHandler                // it handles any error by doing nothing
	Decorator                   // it hands the function below it to something else
)

// Line is a line of code without its comment. Bare has its strings emptied, and Above is the line before it.
type Line struct{ Code, Bare, Above string }

// Sign has a meaning where each pattern that it sets matches that part of a Line.
type Sign struct {
	Means             Meaning
	Code, Bare, Above *regexp.Regexp
}

// Bare is a sign that is looked for outside strings.
func Bare(means Meaning, pattern string) Sign {
	return Sign{Means: means, Bare: regexp.MustCompile(pattern)}
}

// Shows asks every language, since a script or a plan's command may hold code in any of them.
func (s Set) Shows(meaning Meaning, line Line) bool {
	fits := func(pattern *regexp.Regexp, text string) bool { return pattern == nil || pattern.MatchString(text) }
	return s.Any(func(language *Language) bool {
		return slices.ContainsFunc(language.Signs, func(sign Sign) bool {
			return sign.Means == meaning && fits(sign.Bare, line.Bare) && fits(sign.Code, line.Code) && fits(sign.Above, line.Above)
		})
	})
}
