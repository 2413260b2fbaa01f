// Package rules judges facts. A rule does no I/O and knows no harness's file layout.
package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// Rule is one thing that can be wrong with a pull request.
type Rule[F tableFacts] struct {
	ID    string
	Level policy.Level
	// Basis is that of its findings, unless one gives its own.
	Basis Basis
	Help  Help
	Check func(*F) []Finding
	// SparesReverts says that it does not block a change which only returns to what the base once had.
	SparesReverts bool
	// Flaws is the kind of the runs' own flaws that the rule reports besides, if any.
	Flaws claims.FlawKind
}

// Help is a rule's entry in the manual, in Markdown sentences.
type Help struct {
	// Summary is the rule's finding as a clause, for a headline.
	Summary string
	// Finds includes the cases in which the level differs from the rule's own.
	Finds    string
	Why      string
	Innocent string
	Remedy   string
}

// Basis is what a finding rests on.
type Basis string

// Ran was seen by running the code, Read is in the files or the history, and Guessed is inferred from names or wording.
const (
	Ran     Basis = "ran"
	Read    Basis = "read"
	Guessed Basis = "guessed"
)

// Finding is one thing that a rule found. Message starts in lower case and quotes the offending value.
type Finding struct {
	// Rule is filled in by Judge, as are an empty Level, Basis and Remedy.
	Rule  string
	Level policy.Level
	Basis Basis
	// NeedsReceipts marks a block that only a pull request with judges' receipts can be held to.
	NeedsReceipts bool
	// Lowered is a clause that says why a warning is no block. A rule sets it on a block that is to warn until the
	// policy asks for more. A milder Level, by contrast, is one that no policy raises.
	Lowered string
	Message string
	Remedy  string
	Place   claims.Place
	// Run is the run that the finding is about, and Task the task within it, if any.
	Run      claims.RunID
	Task     string
	Excerpts []Excerpt
	// Rank orders the findings of a rule that has many. The most telling has the highest.
	Rank int
}

// Excerpt is a labelled text to show as it is.
type Excerpt struct {
	Label string
	Text  string
}

// Table is a group of rules that need the same facts.
type Table[F tableFacts] []Rule[F]

// The tables, in the order in which their facts become known.
var (
	Evidence = Table[EvidenceFacts](evidenceRules)
	Diff     = Table[DiffFacts](diffRules)
	Replay   = Table[ReplayFacts](replayRules)
	Proof    = Table[ProofFacts](proofRules)
	Shape    = Table[ProofFacts](shapeRules)
)

// Entry describes a rule, whatever facts it needs.
type Entry struct {
	ID, Table string
	Level     policy.Level
	Basis     Basis
	Help      Help
}

// Entries lists every rule, in the order in which they are reported. One that reports from two tables is listed with the first.
func Entries() []Entry {
	listed := map[string]bool{}
	all := slices.Concat(Evidence.entries("Evidence"), Diff.entries("Diff"), Shape.entries("Shape"), Replay.entries("Replay"), Proof.entries("Proof"))
	return slices.DeleteFunc(all, func(entry Entry) bool {
		again := listed[entry.ID]
		listed[entry.ID] = true
		return again
	})
}

func (t Table[F]) entries(name string) (entries []Entry) {
	for _, rule := range t {
		entries = append(entries, Entry{rule.ID, name, rule.Level, rule.Basis, rule.Help})
	}
	return entries
}

// IDs lists every rule's id.
func IDs() (ids []string) {
	for _, entry := range Entries() {
		ids = append(ids, entry.ID)
	}
	return ids
}

// Judge applies a table's rules at the levels that the policy gives them.
func (t Table[F]) Judge(facts F) []Finding {
	common := facts.common()
	var findings []Finding
	for _, rule := range t {
		for _, finding := range append(rule.Check(&facts), rule.flawsIn(common.Runs)...) {
			finding.Rule = rule.ID
			finding.Remedy = cmp.Or(finding.Remedy, rule.Help.Remedy)
			finding.Basis = cmp.Or(finding.Basis, rule.Basis)
			if rule.SparesReverts && common.Reverted != "" {
				finding.Lowered = fmt.Sprintf("the change only undoes commit %.7s", common.Reverted)
			}
			finding.Level, finding.Lowered = rule.levelOf(finding, common)
			if finding.Level != policy.Off {
				findings = append(findings, finding)
			}
		}
	}
	return findings
}

func (r Rule[F]) flawsIn(runs []claims.Run) []Finding {
	var findings []Finding
	for _, run := range runs {
		for _, flaw := range run.Flaws {
			if flaw.Kind != r.Flaws {
				continue
			}
			finding := Finding{Level: policy.Block, Message: flaw.Text, Remedy: flaw.Remedy, Place: flaw.Place, Run: run.ID, Task: flaw.Task}
			if flaw.Doubtful {
				finding.Level, finding.Basis = policy.Warn, Guessed
			}
			if flaw.Remark {
				finding.Level = policy.Note
			}
			findings = append(findings, finding)
		}
	}
	return findings
}

// The reasons for which Judge makes a warning of a block.
const (
	loweredAsGuess         = "it is a guess"
	loweredWithoutReceipts = "no harness's reviews vouch for this change"
	loweredByPolicy        = "the policy says so"
)

// levelOf gives a finding's level and, for a warning that could have been a block, the reason.
// The policy's level holds for every case but one that the rule itself puts below its usual level, which is never raised.
// Where the policy is silent, a guess does not block, and neither does what only receipts would have promised.
func (r Rule[F]) levelOf(finding Finding, facts Facts) (level policy.Level, lowered string) {
	own := cmp.Or(finding.Level, r.Level)
	chosen, set := facts.Policy.Rules[r.ID]
	mild := Weight(own) < Weight(r.Level)
	switch {
	case set && own == policy.Block && chosen == policy.Warn:
		return policy.Warn, loweredByPolicy
	case set && (!mild || Weight(chosen) < Weight(own)):
		return chosen, ""
	case mild && own == policy.Warn && finding.Basis == Guessed:
		return own, loweredAsGuess
	case own != policy.Block:
		return own, ""
	case finding.Lowered != "":
		return policy.Warn, finding.Lowered
	case finding.Basis == Guessed:
		return policy.Warn, loweredAsGuess
	case finding.NeedsReceipts && !facts.HasReceipts():
		return policy.Warn, loweredWithoutReceipts
	}
	return policy.Block, ""
}

// Weight orders levels; a block is the heaviest.
func Weight(level policy.Level) int {
	return slices.Index([]policy.Level{policy.Off, policy.Note, policy.Warn, policy.Block}, level)
}
