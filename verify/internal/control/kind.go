package control

import (
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// Kind is a sort of change that no test is expected to notice being taken back.
type Kind string

// Any other change has no Kind.
const (
	Refactor  Kind = "refactor"
	Removal   Kind = "removal"
	TestsOnly Kind = "tests"
	DocsOnly  Kind = "docs"
)

var (
	// refactorWords name the kind of work, and count in a title.
	refactorWords = regexp.MustCompile(`(?i)\brefactor|리팩[터토]|重构|` +
		`^\W*(perf|style|clean ?up|simplify|speed up|optimi[sz]e|extract|move|rename|split|inline)\b|` +
		`^\W*(reduce|lower|cut|improve) (\S+ ){0,2}(time|memory|allocations?|overhead|latency|performance|speed)\b`)
	// sameBehaviour says so outright.
	sameBehaviour = regexp.MustCompile(`(?i)behaviou?r[- ]preserving|(preserv|keep)\w* .{0,20}behaviou?r|` +
		`behaviou?r ((is |stays |remains )?(unchanged|the same|identical)|does ?n\S+ change)|` +
		`\b(no|without( any| a)?) (changes? (in|of|to) |changing (its |any |the )?)(\w+ )?behaviou?r|\bno (behaviou?r(al)?|functional) change`)
	// otherWork shows that a refactoring is only a part of what is declared.
	otherWork    = regexp.MustCompile(`(?i)^\W*(goal\W*)?(feat|fix|add|implement|support)\b`)
	removalWords = regexp.MustCompile(`(?i)\b(remov|delet|drop|retire|revert)|제거|삭제|删除|移除`)
)

func declaresRefactor(statement string) bool {
	subject, _, _ := strings.Cut(statement, "\n")
	unwrapped := strings.Join(strings.Fields(statement), " ")
	return (refactorWords.MatchString(subject) || sameBehaviour.MatchString(unwrapped)) && !otherWork.MatchString(subject)
}

func declaresRemoval(statement string) bool {
	subject, _, _ := strings.Cut(statement, "\n")
	return removalWords.MatchString(subject)
}

func (pl *planner) kind() Kind {
	whole := pl.wholeWork()
	switch {
	case len(pl.Files.Of(policy.Source)) > 0:
	case len(pl.Files.Of(policy.Test)) > 0:
		return TestsOnly
	case len(pl.Files.Of(policy.Docs)) > 0:
		return DocsOnly
	}
	switch {
	case len(whole.parts) == 0:
		return ""
	case whole.removes() && (!whole.adds() || pl.declares(declaresRemoval)):
		return Removal
	case pl.declares(declaresRefactor) || whole.onlyMoves():
		return Refactor
	}
	return ""
}

// declares says whether every plan's title or goal says something. A commit's message declares nothing, since anyone
// can reword it after a block and no judge has read it.
func (pl *planner) declares(says func(string) bool) bool {
	runs := claims.Planned(pl.Runs)
	return len(runs) > 0 && !slices.ContainsFunc(runs, func(run claims.Run) bool { return !says(run.Plan.Title) && !says(purpose(run.Plan.Goal)) })
}

// purpose is a plan's first sentence. Later ones tell what is out of scope, and what must stay as it is.
func purpose(goal string) string {
	for line := range strings.Lines(goal) {
		if len(strings.Fields(line)) > 2 {
			return line
		}
	}
	return ""
}

// removes says whether the work takes out at least as much as it puts in.
func (w work) removes() bool {
	var added, removed int
	for _, p := range w.parts {
		added, removed = added+len(p.Added), removed+len(p.Removed)
	}
	return removed > 0 && added <= removed && len(w.added) == 0
}

// onlyMoves says whether the work gives files new names and leaves them as they are.
func (w work) onlyMoves() bool {
	return len(w.added) == 0 && !slices.ContainsFunc(w.parts, func(p part) bool { return p.Old.ID != p.New.ID || p.Old.Kind != p.New.Kind })
}

func (w work) adds() bool {
	return slices.ContainsFunc(w.parts, func(p part) bool { return p.saysMore(p.Added, nil) })
}
