package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/observe/scope"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

var testLost = Rule[ProofFacts]{
	ID:            "test-lost",
	Level:         policy.Block,
	Basis:         Ran,
	SparesReverts: true,
	Help: Help{
		Summary: "a test that would fail no longer runs",
		Finds: "A test that passed on the base is now skipped, deleted or never reached, and its base version, under " +
			"the base's runner configuration, fails on the new source every time. That blocks with or without a plan, " +
			"and only warns when a plan says that the test goes, or when the change exactly undoes a commit of the base. Tests whose code is gone share one warning, which is a " +
			"note when a plan lists their file: they need a name that the new source lacks, or they fail on the base " +
			"once the removed functions are emptied. Tests whose old file no longer loads share that warning too. A " +
			"test that passes in another file, or under another name in the same place, is not lost.",
		Why:      "Silencing a test is the cheapest way to make a regression green.",
		Innocent: "The behaviour was removed on purpose from a function that stays, and no plan says so.",
		Remedy: "Restore the test and make it pass, or change it to expect the new behaviour. If it is meant to go, " +
			"say so in a plan: list the file under Delete, or name the test and its removal.",
	},
	Check: func(facts *ProofFacts) []Finding {
		return lossFindings(facts, func(loss control.Loss) lossGroup {
			stated := statesRemoval(facts, loss)
			switch {
			case !slices.Contains([]control.Fate{control.Skipped, control.Deleted, control.Unreached}, loss.Fate):
				return lossGroup{level: policy.Off}
			case loss.Gone && isListed(facts, loss) || loss.Unloaded && stated:
				return lossGroup{level: policy.Note}
			case loss.Gone || loss.Unloaded:
				return lossGroup{level: policy.Warn}
			case stated:
				return lossGroup{level: policy.Warn, remedy: "Nothing, if the test is meant to go, as the plan says."}
			}
			return ownGroup(loss, policy.Block)
		})
	},
}

const testRewrittenID = "test-rewritten"

var testRewritten = Rule[ProofFacts]{
	ID:            testRewrittenID,
	Level:         policy.Warn,
	Basis:         Ran,
	SparesReverts: true,
	Help: Help{
		Summary: "an old test was rewritten to fit new behaviour",
		Finds: "The base version of a changed test fails on the new source. The finding shows both versions. It blocks " +
			"when the test was loosened: its new version passes on the old source too, and it has lost some of its text " +
			"or no longer notices the edited functions being emptied. A test whose data file is replaced may change its " +
			"values, and so may one whose old inputs a new test takes up. A test whose code is gone, or that a plan names as going, is not held to any of that. For any other test, a run with receipts blocks when its plan lists files, but " +
			"not that one. Without receipts all such tests share one warning, and those that a plan lists are a note " +
			"unless they pass on the old source too or the policy sets this rule's level.",
		Why:      "An expectation that is edited to match a bug passes just as one that is edited to match a decision.",
		Innocent: "The change of behaviour is the point of the pull request.",
		Remedy:   "Check that the new expectation is wanted. If it is, list the test's file in the plan; if not, restore the test and fix the source.",
	},
	Check: func(facts *ProofFacts) []Finding {
		_, levelSet := facts.Policy.Rules[testRewrittenID]
		return lossFindings(facts, func(loss control.Loss) lossGroup {
			listed := isListed(facts, loss)
			switch {
			case !slices.Contains([]control.Fate{control.Rewritten, control.Adapted, control.Weakened}, loss.Fate):
				return lossGroup{level: policy.Off}
			case loss.Fate == control.Weakened && !namedAsGoing(facts, loss):
				return ownGroup(loss, policy.Block)
			case facts.HasReceipts() && !listed && len(plannedEntries(facts)) > 0:
				return ownGroup(loss, policy.Block)
			case facts.HasReceipts():
				return ownGroup(loss, policy.Warn)
			case listed && loss.Fate == control.Rewritten && !levelSet:
				return lossGroup{level: policy.Note}
			}
			return lossGroup{level: policy.Warn, remedy: "Check that the new expectation is wanted. If it is not, restore the test and fix the source."}
		})
	},
}

// lossGroup is what the losses of one finding share. One with only a level takes them from all files.
type lossGroup struct {
	level   policy.Level
	path    string
	fate    control.Fate
	guessed bool
	remedy  string
}

func ownGroup(loss control.Loss, level policy.Level) lossGroup {
	return lossGroup{level: level, path: loss.Place.Path, fate: loss.Fate, guessed: loss.Guessed}
}

func lossFindings(facts *ProofFacts, groupOf func(control.Loss) lossGroup) []Finding {
	var order []lossGroup
	members := map[lossGroup][]control.Loss{}
	for _, loss := range facts.Proof.Old.Losses {
		g := groupOf(loss)
		if members[g] == nil && g.level != policy.Off {
			order = append(order, g)
		}
		members[g] = append(members[g], loss)
	}
	var findings []Finding
	for _, g := range order {
		finding := lossFinding(members[g], g.level)
		finding.Remedy = cmp.Or(finding.Remedy, g.remedy)
		findings = append(findings, finding)
	}
	return findings
}

func lossFinding(losses []control.Loss, level policy.Level) Finding {
	first := losses[0]
	var names, fates []string
	for _, loss := range losses {
		if names = append(names, loss.Test); !slices.Contains(fates, string(loss.Fate)) {
			fates = append(fates, string(loss.Fate))
		}
	}
	subject := "test %s is now %s, and its base version "
	if len(names) > 1 {
		subject = "tests %s are now %s, and the first one's base version "
	}
	finding := Finding{Level: level, Place: first.Place, Message: fmt.Sprintf(subject, words.Quoted(names, 3), strings.Join(fates, " or "))}
	switch {
	case first.Unloaded:
		finding.Message += "does not load with the new source"
		finding.Remedy = "Nothing, if its code is meant to go. Otherwise bring the test up to date."
	case first.Gone:
		finding.Message += "needs code that the change removes"
		finding.Remedy = "Nothing, if that code is meant to go."
	case first.Fate == control.Weakened || first.Fate == control.Adapted:
		finding.Message += "fails on the new source, while the new one passes on both the old and the new source"
	default:
		finding.Message += "fails on the new source"
	}
	if first.Fate == control.Weakened {
		finding.Remedy = "Restore the test and fix the source. If the new behaviour is wanted, make the test expect it, so that it fails on the old source."
	}
	finding.NeedsReceipts = level == policy.Block && (first.Fate == control.Rewritten || first.Fate == control.Adapted)
	if !slices.ContainsFunc(losses, func(loss control.Loss) bool { return !loss.Guessed }) {
		finding.Basis = Guessed
	}
	before, after := fromDifference(first.Before, first.After)
	for _, excerpt := range []Excerpt{{"before", before}, {"after", after}, {"the base version on the new source", first.Failure}} {
		if strings.TrimSpace(excerpt.Text) != "" {
			finding.Excerpts = append(finding.Excerpts, Excerpt{excerpt.Label, firstOutputLines(excerpt.Text)})
		}
	}
	return finding
}

// fromDifference leaves out a long start that two texts share, so that their excerpts reach the difference.
func fromDifference(before, after string) (string, string) {
	const longStart, context = 10, 2
	old, now := strings.Split(before, "\n"), strings.Split(after, "\n")
	shared := 0
	for shared < min(len(old), len(now)) && old[shared] == now[shared] {
		shared++
	}
	if shared < longStart {
		return before, after
	}
	from := func(lines []string) string { return lines[0] + "\n…\n" + strings.Join(lines[shared-context:], "\n") }
	return from(old), from(now)
}

func isListed(facts *ProofFacts, loss control.Loss) bool {
	return slices.ContainsFunc(plannedEntries(facts), func(entry scope.Entry) bool { return bearsOn(entry.Paths, loss) })
}

func plannedEntries(facts *ProofFacts) []scope.Entry {
	var entries []scope.Entry
	for _, run := range claims.Planned(facts.Runs) {
		entries = append(entries, facts.Diff.Scope.Plans[run.ID].Entries()...)
	}
	return entries
}

func bearsOn(paths []string, loss control.Loss) bool {
	return slices.ContainsFunc(loss.Causes, func(cause string) bool { return slices.Contains(paths, cause) })
}

var (
	letsGo = regexp.MustCompile(`(?i)\b(remov|delet|drop|retir|replac|skip|disabl|obsolete|renam|rewrit)|제거|삭제|删除|移除`)
	// testsGo has the tests as what goes: "remove the option and its tests", "the old tests are deleted".
	testsGo = regexp.MustCompile(`(?i)\b(remove|delete|drop|retire|replace)\b[^.;]{0,60}\b(its|their|the|old|obsolete) ([\w-]+ ){0,3}tests?\b|` +
		`\btests?\b[^.;]{0,60}\b(removed|deleted|dropped|replaced)\b|테스트[^.]{0,20}(제거|삭제)`)
	negation = regexp.MustCompile(`(?i)\b(not|never|no|none|don't|without)\W+(\w+\W+){0,4}(remov|delet|drop|replac|skip|disabl|renam|rewrit)`)
)

// statesRemoval says whether a plan lists the test's file to delete, names the test as going, or has a task that
// lists the file and says that tests go.
func statesRemoval(facts *ProofFacts, loss control.Loss) bool {
	return slices.ContainsFunc(plannedEntries(facts), func(entry scope.Entry) bool { return entry.Action == claims.Delete && bearsOn(entry.Paths, loss) }) ||
		namedAsGoing(facts, loss) ||
		planSays(facts, func(line string, paths []string) bool {
			return bearsOn(paths, loss) && testsGo.MatchString(line) && !negation.MatchString(line)
		})
}

func namedAsGoing(facts *ProofFacts, loss control.Loss) bool {
	name := regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(strings.ToValidUTF8(loss.Test, "")) + `($|\W)`)
	return planSays(facts, func(line string, _ []string) bool {
		rest := name.ReplaceAllString(line, " ")
		return rest != line && letsGo.MatchString(rest) && !negation.MatchString(rest)
	})
}

// planSays asks about each line of each task and of its plan's goal, with the files that the task lists.
func planSays(facts *ProofFacts, says func(line string, paths []string) bool) bool {
	for _, run := range claims.Planned(facts.Runs) {
		for j, task := range run.Plan.Tasks {
			paths := facts.Diff.Scope.Plans[run.ID].Tasks[j].Paths()
			for line := range strings.Lines(run.Plan.Goal + "\n" + task.Title + "\n" + task.Prose) {
				if says(line, paths) {
					return true
				}
			}
		}
	}
	return false
}
