package lang

import (
	"regexp"
	"strings"
)

// Pattern is a question that a language answers with a regular expression. It is put to all languages, since a
// command's output may come from any.
type Pattern int

const (
	// MissingTool captures, in a command's output, a module that was started as a program and is not installed.
	MissingTool Pattern = iota
	// MissingPart captures a subcommand or a component that a toolchain says it does not have.
	MissingPart
	// NotCompiled is the refusal of a compiler that has neither a hook nor a Build.
	NotCompiled
	// MissingName is how a program that has no hook says that a package, script or name is not there.
	MissingName

	// OnlyFetches is a whole set-up command that neither builds nor copies the project's own code.
	OnlyFetches

	// SetupFile is the path of a file that only a package manager or a type checker reads.
	SetupFile
	// RunnerConfig is the name of a source file that can also say which tests run.
	RunnerConfig
	// AboutTests is a line of such a file that may do so.
	AboutTests

	// Scaffolding is a line that comes and goes with the tests around it, such as an import.
	Scaffolding
	// Meddling is how one test can keep others from running, or change what they see.
	Meddling
	// Observing only looks like that: it speaks of what the program under test does.
	Observing
	// Lasting is a call whose effect outlasts the test.
	Lasting
	// Disabled is, in a test with its decorators, a mark that keeps it from running on any machine.
	Disabled
	// OtherPlatform is a runner's word that all the files that it was given are built only elsewhere.
	OtherPlatform

	// CheckSettings is the name of a file that holds only lint, type, coverage or runner settings.
	CheckSettings
	// SharedSettings is the name of a file that holds such settings among other things.
	SharedSettings
	// SettingsHeading is a section or outermost key of such a file that holds them.
	SettingsHeading
	// ScriptsHeading is one that holds commands.
	ScriptsHeading
	// Misconfigured is a checker's word that its settings do not lead it to the code, which is no judgement of that code.
	Misconfigured
	// Verbosity is an option of a test runner that changes only what it prints, or whether it may print an old result.
	Verbosity
)

// Patterns are one language's answers.
type Patterns map[Pattern]*regexp.Regexp

// LinesWithout is a pattern for any number of whole lines, none of which begins with a word.
func LinesWithout(word string) string {
	var others []string
	for i := range word {
		others = append(others, word[:i]+`(?:[^\s`+word[i:i+1]+`].*)?`)
		if i > 0 {
			others = append(others, word[:i]+`[ \t].*`)
		}
	}
	return `(?:[ \t]*(?:` + strings.Join(append(others, word+`\w.*`), "|") + `)\r?\n)*`
}

// Patterns lists the languages' answers to a question.
func (s Set) Patterns(question Pattern) []*regexp.Regexp {
	var answers []*regexp.Regexp
	for _, language := range s {
		if answer := language.Patterns[question]; answer != nil {
			answers = append(answers, answer)
		}
	}
	return answers
}

// Matches says whether any language's answer matches a text.
func (s Set) Matches(question Pattern, text string) bool {
	return s.Any(func(l *Language) bool { return l.Patterns[question] != nil && l.Patterns[question].MatchString(text) })
}
