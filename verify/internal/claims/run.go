package claims

// Run is one run of a harness that belongs to the pull request.
type Run struct {
	Harness string
	Plan    Plan
	// Receipts are those that the harness requires of this plan, present or not, in the order to show them.
	Receipts []Receipt
	// ReviewedAt is the commit whose source the final reviews saw; empty when history cannot tell.
	ReviewedAt string
}
