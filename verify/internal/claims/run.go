package claims

import "slices"

// RunID tells the runs of one pull request apart, which can use the same task ids and can lack a plan file. It counts
// from 1, so the zero value means no run.
type RunID int

// Run is one run of a harness that belongs to the pull request.
type Run struct {
	// ID is given once all formats have been read.
	ID      RunID
	Harness string
	// Plan has a path and nothing else when it is Unreadable.
	Plan Plan
	// Receipts are those that the harness requires of this plan, present or not, in the order to show them.
	Receipts []Receipt
	// ReviewedAt is the commit whose source the final reviews saw; empty when history cannot tell.
	ReviewedAt string
	// Binding is nil unless the run was packed. It outranks ReviewedAt.
	Binding *Binding

	// NoEvidence says why the plan stands alone. It is empty for a run with evidence.
	NoEvidence string
	// Aside says that the run is only what someone says about the change. It is checked, but it is no plan or evidence.
	Aside bool
	// Unreadable are the run's files that cannot be read, each with the cause.
	Unreadable []Statement
	// Unfinished is where the run says of itself that it did not end well.
	Unfinished []Statement
	Flaws      []Flaw
	// Seal is nil for a harness that does not seal plans.
	Seal *Seal

	// Folders are where the harness keeps receipts, this run's and those of earlier runs.
	Folders []string
	// Follows is the commit that holds the pull request's previous run, if there is one.
	Follows string
}

// Planned leaves out the runs that are an Aside.
func Planned(runs []Run) []Run {
	return slices.DeleteFunc(slices.Clone(runs), func(run Run) bool { return run.Aside })
}

// Strict leaves out the runs whose plan is Loose.
func Strict(runs []Run) []Run {
	return slices.DeleteFunc(slices.Clone(runs), func(run Run) bool { return run.Plan.Loose })
}

// Seal is the harness's record of the plan's bytes.
type Seal struct {
	// Digest is empty when the plan was never sealed.
	Digest string
	Place  Place
	// Lapsed says why the harness would not have renewed the seal after an edit, if it would not.
	Lapsed string
}
