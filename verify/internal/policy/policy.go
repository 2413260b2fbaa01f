// Package policy reads the maintainers' settings, which come from the base branch.
package policy

import "time"

// Level is how much a finding weighs.
type Level string

// Off drops a rule's findings.
const (
	Block Level = "block"
	Warn  Level = "warn"
	Note  Level = "note"
	Off   Level = "off"
)

// Class is the part that a file plays in a change.
type Class string

// A file that is nothing else is Source.
const (
	Source    Class = "source"
	Test      Class = "test"
	Docs      Class = "docs"
	Companion Class = "companion"
	Evidence  Class = "evidence"
)

// ClassGlob gives the files that match a glob a class.
type ClassGlob struct {
	Glob  string
	Class Class
}

// Waiver says who may waive a block. Each of them needs write access.
type Waiver string

// MaintainerWaives leaves out the pull request's author, and AuthorWaives does not.
const (
	MaintainerWaives Waiver = "maintainer"
	AuthorWaives     Waiver = "author"
	NobodyWaives     Waiver = "none"
)

// Mode says whether a verdict can stop a merge.
type Mode string

// Under Report everything is said, and nothing fails.
const (
	Enforce Mode = "enforce"
	Report  Mode = "report"
)

// Demand is the evidence that a change must bring.
type Demand string

// FullEvidence is a harness's run with its receipts, and PlanEvidence a plan or a task list.
const (
	FullEvidence Demand = "required"
	PlanEvidence Demand = "plan"
	NoEvidence   Demand = "optional"
)

// Policy is the policy file with its defaults filled in.
type Policy struct {
	Mode Mode
	// Setup is nil when the toolchain decides, and empty when there is none.
	Setup []string
	Test  string
	// Reset clears what tests leave outside the checkout.
	Reset string
	Image string
	// Projects add to those that are found, and overrule what is found of them.
	Projects []Project
	Sandbox  string
	// Env holds NAME, passed through from Proofmark's own environment, or NAME=value.
	Env   []string
	Depth string
	// Timeout limits each step.
	Timeout time.Duration
	// Budget limits all controls together.
	Budget time.Duration
	// Jobs is how many controls run at once.
	Jobs int
	// Plans are globs for plans that come without a harness, besides the usual folders. Empty but not nil, it turns
	// finding them off.
	Plans       []string
	Evidence    Demand
	ExemptPaths []string
	// ExemptAuthors are logins whose pull requests need no evidence.
	ExemptAuthors []string
	Waiver        Waiver
	// Files are in the order written; the last match wins.
	Files []ClassGlob
	Rules map[string]Level
}
