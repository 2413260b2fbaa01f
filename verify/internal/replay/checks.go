package replay

import (
	"slices"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// Scripts lists the plans' commands and the criteria that are commands, so that each can be given a sandbox.
func Scripts(runs []claims.Run) (scripts []shell.Script) {
	for _, check := range new(replayer).planChecks(runs) {
		scripts = append(scripts, check.Script)
	}
	for _, group := range trialsOf(runs) {
		scripts = append(scripts, group[0].Check.Script)
	}
	return scripts
}

// checks lists each distinct command once. A plan's command that is the same as a suite is marked so.
func (r *replayer) checks() (planned, suites []Check) {
	seen := map[string]bool{}
	for _, check := range r.planChecks(r.job.Runs) {
		script, partial, ok := r.own(check.Script)
		if ok && !seen[script.Key] {
			seen[script.Key] = true
			check.Script, check.Command, check.partial = script, script.Text, partial
			planned = append(planned, check)
		}
	}
	for _, suite := range r.job.Suites {
		script, ok := r.parse(suite.Command, "suite")
		if !ok || script.Key == "" {
			continue
		}
		r.Suites = append(r.Suites, script)
		if i := slices.IndexFunc(planned, func(check Check) bool { return check.Script.Key == script.Key }); i >= 0 {
			planned[i].IsSuite, planned[i].Suite = true, suite
		}
		for i := range planned {
			planned[i].repeats = planned[i].repeats || planned[i].Script.Repeats(script, r.Languages.Patterns(lang.Verbosity))
		}
		suites = append(suites, Check{Kind: run.Suite, Command: script.Text, IsSuite: true, Suite: suite, Guessed: suite.Guessed, Script: script})
	}
	return planned, suites
}

// own is this sandbox's share of a plan's command. It is false if there is none.
func (r *replayer) own(script shell.Script) (share shell.Script, partial, ok bool) {
	routed, ok := r.job.Scripts[script.Key]
	if !ok {
		return script, false, false
	}
	// Two spellings of one command have one key, and each keeps its own.
	if share, ok = r.parse(routed.Text, "verification command"); share.Key == script.Key {
		share = script
	}
	return share, routed.Partial, ok
}

// planChecks reads the plans' commands. Each has a shell of its own, so one such as "cd web" or "./server &" is put in
// front of those that follow it.
func (r *replayer) planChecks(runs []claims.Run) (checks []Check) {
	const mostOpening = 4 << 10
	for _, planned := range runs {
		if planned.Plan.IsStaged() {
			continue
		}
		opening, commands := "", planned.Plan.Commands
		for i, command := range commands {
			script, ok := r.parse(opening+command.Script, "verification command")
			switch {
			case !ok:
			case script.Opens && command.Task == "" && i+1 < len(commands) && len(script.Text) < mostOpening:
				opening = script.Text + "\n"
			default:
				checks = append(checks, Check{
					Kind: run.Verification, Command: script.Text, Place: command.Place, Run: planned.ID, Task: command.Task, Script: script,
				})
			}
		}
	}
	return checks
}

// ownTrials are the criteria that run in this sandbox.
func (r *replayer) ownTrials() [][]*trial {
	return slices.DeleteFunc(trialsOf(r.job.Runs), func(group []*trial) bool {
		script, _, ok := r.own(group[0].Check.Script)
		group[0].Check.Script = script
		return !ok
	})
}
