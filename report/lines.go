package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/report/internal/columns"
	"github.com/proofmark/proofmark/verify"
)

// tally counts changed lines of logic.
type tally struct {
	all, proven, run, unrun, unmeasured int
	// program is how many the real program was seen to run.
	program int
}

func (t tally) with(line verify.Line) tally {
	t.all++
	switch line.State {
	case verify.LineProven:
		t.proven++
	case verify.LineRun:
		t.run++
	case verify.LineUnrun:
		t.unrun++
	default:
		t.unmeasured++
	}
	if line.Program {
		t.program++
	}
	return t
}

// taskKey tells tasks apart, since the runs of one pull request can use the same ids. Runs count from 1.
type taskKey struct {
	run int
	id  string
}

// proofs is what a result's lines and blocks say of the change and of each task. Fitting a page reads it many times.
type proofs struct {
	whole tally
	tasks map[taskKey]tally
	// whys count the unmeasured lines by their reason.
	whys map[string]int
	// blocked says that anything blocks, and allDoubted that a block was seen by running and may be about any task.
	blocked, allDoubted bool
	// sameAsOld says that the checks pass without the change, although they may hold its lines against other edits.
	sameAsOld bool
	// doubted are the tasks with lines in a file that a block is about, where the block names no task.
	doubted map[taskKey]bool
}

func proofsOf(r verify.Result) proofs {
	p := proofs{tasks: map[taskKey]tally{}, whys: map[string]int{}, doubted: map[taskKey]bool{}}
	p.sameAsOld = r.Proof == verify.Unproven
	files := map[string]bool{}
	for _, f := range r.Findings {
		// What a waived block refutes stays refuted. An unproven line says nothing against the proven ones.
		if f.Level != verify.Block && f.Waiver == nil || f.Rule == verify.LineRule {
			continue
		}
		p.blocked = true
		if f.Task == "" {
			p.allDoubted = p.allDoubted || f.Basis == verify.Ran
			files[f.Path] = true
		}
	}
	for _, line := range r.Lines {
		key := taskKey{line.Run, line.Task}
		p.whole, p.tasks[key] = p.whole.with(line), p.tasks[key].with(line)
		p.doubted[key] = p.doubted[key] || files[line.Path]
		if line.State == verify.LineUnmeasured {
			p.whys[line.Why]++
		}
	}
	return p
}

// count is "41 of 47 changed lines proven", or has no words where no lines are listed.
func (p proofs) count() status {
	t := p.whole
	if t.all == 0 {
		return status{}
	}
	s := status{partlyLook, fmt.Sprintf("%d of %s proven", t.proven, words.Count(t.all, "changed line"))}
	switch {
	case t.proven == t.all && p.sameAsOld:
		s.words += ", but no check tells the change from the old code"
	case t.proven == t.all:
		return unlessBlocked(status{seenLook, s.words}, p.blocked)
	case t.unmeasured == t.all:
		s.look = uncheckedLook
	case t.proven == 0:
		s.look = warningLook
	}
	return s
}

// unlessBlocked takes the tick from work that a block refutes: tests can hold every line of a fake.
func unlessBlocked(s status, blocked bool) status {
	if blocked && s.look == seenLook {
		return status{noteLook, s.words + ", but blocked"}
	}
	return s
}

// rest counts the lines that are not proven.
func (p proofs) rest() string {
	return joinKnown(" · ", some(p.whole.run, "only run"), some(p.whole.unrun, "never run"), some(p.whole.unmeasured, "unmeasured"))
}

// whyUnmeasured gives the commonest reasons. The budget's comes first, since it is the one that a setting mends.
func (p proofs) whyUnmeasured() string {
	const most, longest = 3, 200
	weight := func(why string) int {
		if why == verify.OutOfBudget {
			return p.whole.all + 1
		}
		return p.whys[why]
	}
	whys := slices.SortedFunc(maps.Keys(p.whys), func(a, b string) int { return cmp.Or(weight(b)-weight(a), cmp.Compare(a, b)) })
	whys = slices.DeleteFunc(whys, blank)
	if len(whys) == 0 {
		return ""
	}
	var parts []string
	for _, why := range whys[:min(len(whys), most)] {
		part := columns.Clip(strings.TrimSuffix(Plain(why), "."), longest)
		if p.whys[why] < p.whole.unmeasured {
			part += " (" + words.Count(p.whys[why], "line") + ")"
		}
		parts = append(parts, part)
	}
	if len(whys) > most {
		parts = append(parts, "and "+words.Count(len(whys)-most, "other reason"))
	}
	return "Why unmeasured: " + strings.Join(parts, "; ") + "."
}

// row is a task with what the lines say of it.
type row struct {
	verify.Task
	lines   tally
	doubted bool
	// members are the tasks of a row that stands for a group.
	members []row
}

// rows are the tasks of the run with that index.
func (p proofs) rows(index int, run verify.Run) []row {
	rows := make([]row, len(run.Tasks))
	for i, task := range run.Tasks {
		key := taskKey{index + 1, task.ID}
		rows[i] = row{Task: task, lines: p.tasks[key], doubted: task.Standing == verify.Refuted || p.allDoubted || p.doubted[key]}
	}
	return rows
}

// proof is "partly, 12 of 14".
func (r row) proof() status {
	s := proofStatus(r.Proof)
	if r.Proof != "" && r.lines.all > r.lines.unmeasured {
		s.words += fmt.Sprintf(", %d of %d", r.lines.proven, r.lines.all)
	}
	return unlessBlocked(s, r.doubted)
}

// reach says whether the real program ran the task's lines. A program that left no record may still have run them.
func (r row) reach() string {
	switch r.Reach {
	case verify.ReachedByProgram:
		if r.lines.program == r.lines.all {
			return "the real program ran it"
		}
		return fmt.Sprintf("the real program ran %d of its %d lines", r.lines.program, r.lines.all)
	case verify.ReachedByTests:
		return "the real program was not seen to run it"
	case verify.ReachedByNothing:
		return "no check was seen to run it"
	}
	return ""
}
