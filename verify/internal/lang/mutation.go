package lang

import (
	"bytes"
	"cmp"
	"slices"
)

// Changed is what a change did to one file.
type Changed struct {
	// Lines are the numbers of those that are to be mutated.
	Lines map[int]bool
	// Removed is the text of the lines that it lost, which tells the old parts of an edited line from the new.
	Removed string
	// FirstSwitch is the number from which its switches count. No two files share a number.
	FirstSwitch int
}

// Mutations are small wrong edits to a file's changed lines. One copy of the file holds them all, each behind a switch.
type Mutations struct {
	Lines []Mutation
	// Runtime is the code that reads the switches. SwitchFolder stands in it for a folder with two files. "on" lists the
	// numbers of the switches that are on. While that is empty, the code appends to "reach" a line for each switch that
	// it passes: ReachMark, the number, a tab, the program if it is no test runner, a tab, and the test if it is known.
	Runtime []Splice
}

// The fixed words of a Runtime.
const (
	SwitchFolder = "@PROOFMARK_SWITCHES@"
	ReachMark    = "\x1f"
)

// Mutation is one line of logic.
type Mutation struct {
	Line int
	// Last is the last line that its Splices touch.
	Last int
	Code string
	// Edits are in the order of preference. A switch is passed only where its edit would make a difference.
	Edits   []Edit
	Splices []Splice
	// Guard is the line of a condition that decides on nothing but this line. Making it false is to drop this line.
	Guard int
	// Rejects says that the line only raises or returns an error, and Leaves that it is, or decides on, a plain early exit.
	Rejects, Leaves bool
	// Clause says that its edit forces a comparison or a new clause, and not the whole condition of a branch.
	Clause bool
	// Idle says that it only deals with an error, and so is no logic unless a test goes through it.
	Idle bool
	// Conditional says that some builds leave it out, and ByPlatform that it asks for the platform or depends on that.
	Conditional, ByPlatform bool
}

// Edit is one switch.
type Edit struct {
	Kind   EditKind
	Switch int
	// Text is the line as it reads with the edit.
	Text string
}

// Removed is the Text of an edit that drops a line.
const Removed = "(removed)"

// EditKind is a way to make a line wrong.
type EditKind string

// Never and Always force a condition. The last three change nothing: Reached only tells that a line ran, Entered that
// it began to, and Completed that the code which a catch-all guards got to its end.
const (
	Never     EditKind = "never"
	Always    EditKind = "always"
	Operator  EditKind = "operator"
	Constant  EditKind = "constant"
	Result    EditKind = "result"
	Dropped   EditKind = "dropped"
	Rethrown  EditKind = "rethrown"
	Reached   EditKind = "reached"
	Entered   EditKind = "entered"
	Completed EditKind = "completed"
)

// Splice is text to put in at a byte offset. Of several at one offset, the lowest Order comes first.
type Splice struct {
	Offset, Order int
	Text          string
}

// Weave puts splices into a text.
func Weave(src []byte, splices []Splice) []byte {
	var out bytes.Buffer
	done := 0
	inOrder := func(a, b Splice) int { return cmp.Or(a.Offset-b.Offset, a.Order-b.Order) }
	for _, splice := range slices.SortedStableFunc(slices.Values(splices), inOrder) {
		out.Write(src[done:splice.Offset])
		out.WriteString(splice.Text)
		done = splice.Offset
	}
	out.Write(src[done:])
	return out.Bytes()
}

// Mutate finds the logic among a file's changed lines. It finds none in a language that cannot be mutated.
func (s Set) Mutate(name string, src []byte, changed Changed) Mutations {
	if language, form := s.parsing(name, src); language != nil && language.Mutate != nil {
		return language.Mutate(name, form, src, changed)
	}
	return Mutations{}
}
