// Package lang says what Proofmark must know of a programming language. Each language is a folder below this one, and
// lang/all lists them. Nothing here reads a disk, and only lang/syntax starts a process.
package lang

// Language is all that is particular to one programming language.
type Language struct {
	Name string
	Source
	Projects
	Testing
}

// Set is the languages that a verification knows. Where several could answer a question, the first one does.
type Set []*Language
