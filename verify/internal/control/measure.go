package control

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// measure finds out whether any check notices a piece of work being taken away.
func (l *lab) measure(ctx context.Context, w work) (Proof, error) {
	proof, known := l.measured[w.key()]
	var err error
	switch {
	case len(w.parts) == 0:
		proof = Proof{Status: NotMeasured, Detail: w.whyNothing}
	case known:
	case l.checks.failed:
		proof = Proof{Status: NotMeasured, Detail: "the replay fails with the work in place"}
	case !slices.ContainsFunc(l.checks.all, check.runsCode):
		proof = Proof{Status: NotMeasured, Detail: "no check runs any code"}
	case w.removes() && l.observed.Old.Noticed != "":
		proof = Proof{Status: Proven, Detail: "by the base's " + l.observed.Old.Noticed + ", which needs what was removed"}
	default:
		proof, err = l.quickFirst(ctx, w)
		if errors.Is(err, errBudget) {
			proof, err = Proof{Status: NotMeasured, Detail: errBudget.Error()}, nil
		} else if err != nil {
			proof = Proof{Status: NotMeasured, Detail: "the controls were cut short"}
		}
		l.measured[w.key()] = proof
	}
	_, proof.Place = w.subjects()
	proof.Tests = l.ranAtHead(w.added)
	return proof, err
}

// ranAtHead names the tests that passed here. One that is skipped or left out may well notice on another platform.
func (l *lab) ranAtHead(added []addedTest) []string {
	var names []string
	for _, test := range added {
		if len(l.checks.names) == 0 || l.checks.names[test.Name] == testresult.Passed {
			names = append(names, test.Name)
		}
	}
	return names
}

// quickFirst tries the checks most likely to notice the work soon. All checks run only if those prove nothing.
func (l *lab) quickFirst(ctx context.Context, w work) (Proof, error) {
	var tried []check
	for _, find := range []func(context.Context, work) ([]check, error){l.ownTests, l.ownCriteria} {
		quick, err := find(ctx, w)
		if err != nil {
			return Proof{}, err
		}
		if len(quick) == 0 {
			continue
		}
		if proof, err := l.takeAway(ctx, w, quick, false); err != nil || proof.Status == Proven {
			return proof, err
		}
		tried = append(tried, quick...)
	}
	all := slices.Concat(tried, l.checks.all)
	proof, err := l.takeAway(ctx, w, all, false)
	// Set-up may have built or installed a copy of the head's code, which the checks then ran in place of the edits.
	if err == nil && proof.Status == Unproven && slices.ContainsFunc(l.pool.Setup, mayCopySource) {
		return l.takeAway(ctx, w, all, true)
	}
	return proof, err
}

// takeAway takes the work back and, where that only leaves names missing, empties its functions instead.
func (l *lab) takeAway(ctx context.Context, w work, checks []check, rebuild bool) (Proof, error) {
	base := trial{own: w.tests, changed: l.tests, tested: len(w.added) > 0, rebuild: rebuild}
	if base.tested && slices.ContainsFunc(w.parts, func(p part) bool { return len(p.spared) > 0 }) {
		base.foreign = w.foreign
	}
	first := base.takingBack(w, true)
	out, err := l.try(ctx, first, checks)
	if err != nil || out.by != "" {
		return provenBy(out), err
	}

	stuck := len(out.open) > 0
	unnoticed := strings.TrimPrefix(first.name, w.name+" ")
	for _, t := range base.emptying(w) {
		if len(out.open) == 0 {
			break
		}
		emptied, err := l.try(ctx, t, l.withPreparation(out.open))
		if err != nil || emptied.by != "" {
			return provenBy(emptied), err
		}
		stuck, unnoticed = len(emptied.open) > 0 || slices.ContainsFunc(w.parts, part.cannotBeEmptied), "emptied"
	}
	// A new file can act without any function, as by registering itself.
	if slices.ContainsFunc(w.parts, part.isNewCode) {
		if out, err := l.try(ctx, base.takingBack(w, false), checks); err != nil || out.by != "" {
			return provenBy(out), err
		}
	}
	names, _ := w.subjects()
	if stuck {
		return Proof{Status: Weak, Detail: fmt.Sprintf("without %s the checks do not compile or load, which shows nothing of behaviour", words.Quoted(names, 3))}, nil
	}
	return Proof{Status: Unproven, Detail: fmt.Sprintf("no check notices %s being %s", words.Quoted(names, 3), unnoticed)}, nil
}

func provenBy(out outcome) Proof {
	return Proof{Status: Proven, Detail: "by " + out.by}
}

func (t trial) takingBack(w work, keepNames bool) trial {
	t.name, t.edits, t.namesGone = w.name+" taken back", w.takenBack(keepNames), true
	if keepNames && !slices.ContainsFunc(w.parts, func(p part) bool { return !p.isNewCode() }) {
		t.name, t.namesGone = w.name+" emptied", false
	} else if !keepNames {
		t.name += " with its new files"
	}
	return t
}

// emptying empties the new functions, then all that changed.
func (t trial) emptying(w work) []trial {
	var trials []trial
	if t.edits = w.emptied(func(f function) bool { return f.isNew }); len(t.edits) > 0 {
		t.name = w.name + " with its new functions emptied"
		trials = append(trials, t)
	}
	if len(w.emptied(func(f function) bool { return !f.isNew })) > 0 {
		t.name = w.name + " with all its functions emptied"
		t.edits = w.emptied(func(function) bool { return true })
		trials = append(trials, t)
	}
	return trials
}

func (p part) cannotBeEmptied() bool {
	return !p.emptiable && len(p.new) > 0 && p.languages.IsCode(p.Path)
}

// withPreparation puts the commands that only prepare in front of the checks that may need them.
func (l *lab) withPreparation(open []check) []check {
	preparing := slices.DeleteFunc(slices.Clone(l.checks.all), func(c check) bool { return c.script.Has(shell.Test, shell.Artifact) })
	return slices.Concat(preparing, open)
}

var onlyFetches = regexp.MustCompile(`^(go mod download|cargo fetch|python3 -m venv \S+)$`)

func mayCopySource(setup shell.Script) bool {
	return !onlyFetches.MatchString(setup.Key)
}

func (l *lab) rebuild(ctx context.Context) (built bool, err error) {
	for _, script := range l.pool.Setup {
		if !mayCopySource(script) {
			continue
		}
		step, err := l.step(ctx, l.head, check{script: script})
		if err != nil {
			return false, err
		}
		if step.ExitCode != 0 {
			l.observed.Effects[step] = NoResult
			return false, nil
		}
	}
	return true, nil
}
