package lang

import "strings"

// Outline is what a file spells out, what it chooses by, and which names it uses. Comments have no part in it.
type Outline struct {
	// Literals are in order, without docstrings, imports and the titles of tests.
	Literals []Literal
	Choices  []Choice
	// Uses leave out imports, and the lists by which a file offers its own functions.
	Uses  []Use
	Flags []Flag
	// Makers are the functions that are called only for their result, as far as their own statements show.
	Makers []string
}

// Literal is a string, number or truth value. A string has lost its quotes, and keeps its escapes.
type Literal struct {
	Value  string
	Quoted bool
	Line   int
}

// IsTruth reports whether the literal is true or false.
func (l Literal) IsTruth() bool {
	return !l.Quoted && (strings.EqualFold(l.Value, "true") || strings.EqualFold(l.Value, "false"))
}

// Choice is all of one function's branches on literals, or a table that it looks a value up in.
type Choice struct {
	Function Span
	Cases    []Case
	Table    bool
	// General are the lines that compute the result for any other value. A constant result has none.
	General []int
	// Refuses says that any other value is an error.
	Refuses bool
}

// Case is a branch or a row.
type Case struct {
	Keys []Literal
	// Joint says that several values must match at once, and Piece that a part of a value is enough.
	Joint, Piece bool
	// Subject is the code that is compared.
	Subject string
	Answers []Literal
	// Fixed says that what the branch does is spelled out, and rests on no variable.
	Fixed bool
}

// Use is one mention of a name. A string that is nothing but a name counts, since programs look names up.
type Use struct {
	Name string
	Line int
	// Passes says of each argument of a call whether it may switch a flag on. Open says that they are not all in sight.
	Passes []bool
	Open   bool
	// Sets says that the name is given some value other than false.
	Sets bool
	// Dropped says that it is called, and the result is kept in a variable that nothing reads.
	Dropped bool
}

// Flag is a parameter, option or field that is a truth value, and is off unless someone sets it.
type Flag struct {
	Name string
	Line int
	// Function takes it as the argument at Position. A constructor goes by its class's name, and a field has none.
	Function Span
	Position int
}

// Outline reads a file. It is false for a language that has no reader, and for a file with a syntax error.
func (s Set) Outline(file string, src []byte) (Outline, bool) {
	if language := s.For(file); language != nil && language.Outline != nil {
		return language.Outline(file, src)
	}
	return Outline{}, false
}
