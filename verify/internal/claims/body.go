package claims

// Body is what a judge wrote.
type Body struct {
	// Header holds the leading "KEY: value" lines, if any.
	Header  []HeaderField
	Checks  []Check
	Verdict Verdict
	// OpenFindings are the blocking findings that the receipt does not call resolved.
	OpenFindings []Remark
	Citations    []Citation
}

// HeaderField is one line of a receipt's header, with its key in upper case.
type HeaderField struct {
	Key, Value string
	Line       int
}

// Verdict is the receipt's own conclusion, never one that it quotes. Word is upper case, and empty if there is none.
type Verdict struct {
	Word string
	Good bool
	Line int
}

// Answer is a judge's reply to one check.
type Answer string

// PASS reads as Yes and FAIL as No.
const (
	Yes           Answer = "yes"
	No            Answer = "no"
	NotApplicable Answer = "n/a"
	Unanswered    Answer = ""
)

// Check is one item of a receipt's checklist.
type Check struct {
	// Number is the item's own number, as in "C3", or else its position from 1.
	Number int
	Answer Answer
	// Basis is what the item says besides its label and answer.
	Basis string
	Text  string
	Line  int
}

// Remark is a line of a receipt.
type Remark struct {
	Text string
	Line int
}

// Citation is a "path:line" that a receipt points at. Path has forward slashes.
type Citation struct {
	Path      string
	CitedLine int
	// Line is where the receipt says so.
	Line int
}
