package claims

// Flaw is a place where a run's files break their own harness's contract, in a way that no single Receipt shows.
type Flaw struct {
	Kind FlawKind
	// Text is a clause that quotes the offending value.
	Statement
	// Task is the id of the task concerned, if any.
	Task string
	// Doubtful says that honest work can look like this too.
	Doubtful bool
	// Remark says that it is worth a look and no more.
	Remark bool
	// Remedy is empty where the usual one fits.
	Remedy string
}

// FlawKind is what is wrong, in words that hold for any harness.
type FlawKind int

// The kinds of Flaw.
const (
	// Unapproved is a plan, audit or contract that was not accepted.
	Unapproved FlawKind = iota + 1
	// LeftOpen is work that the run has not brought to an end.
	LeftOpen
	// Absent is a report, a cited file or a witness that is not there, and Empty one that says nothing.
	Absent
	Empty
	// Contradicted is a pass over something in the same evidence that failed.
	Contradicted
	// Unbacked is a statement that the run's own inventory, log or commits do not bear out.
	Unbacked
	// Reused is one piece of evidence given for two things, and Outdated one left from other work.
	Reused
	Outdated
	// Miscited is a place that does not exist.
	Miscited
)
