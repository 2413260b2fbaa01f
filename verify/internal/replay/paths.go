package replay

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/authorpath"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// countPresent prints how many leading elements of a path exist, counting the empty one before the first slash.
const countPresent = `present() {
  p=$1; n=$2
  case $p in "~" | "~/"*) p=$HOME${p#"~"} ;; esac
  while [ "$n" -gt 1 ] && [ ! -e "$p" ]; do p=${p%/*}; n=$((n - 1)); done
  echo "$n"
}
`

// learnPaths finds where the plans' commands and criteria name the repository, once set-up has made what it makes. It
// says so, and returns the checks that may run.
func (r *replayer) learnPaths(ctx context.Context, checks []Check) []Check {
	if r.Paths == nil {
		return checks
	}
	var planned []shell.Path
	for _, check := range checks {
		planned = append(planned, check.Script.Paths()...)
	}
	for _, t := range slices.Concat(r.ownTrials()...) {
		planned = append(planned, t.Check.Script.Paths()...)
	}
	policy := r.ResetCommand.Paths()
	for _, script := range slices.Concat(r.Suites, r.Setup) {
		policy = append(policy, script.Paths()...)
	}
	r.Paths.Learn(planned, policy, present(ctx, r.head, planned))

	told := map[authorpath.Root]bool{}
	for i, use := range slices.Concat(planned, policy) {
		if root, found := r.Paths.Root(use, i < len(planned)); found && !told[root] {
			told[root] = true
			r.notice("the path %q in a command was run as %q in the clean checkout", root.Start, "."+root.Inside)
		}
	}
	return slices.DeleteFunc(checks, func(check Check) bool {
		err := r.Paths.Refusal(check.Script)
		if err == nil || check.IsSuite {
			return false
		}
		r.cause("%s was not run: %v", run.Brief(check.Command), err)
		return true
	})
}

// present asks the sandbox, whose files may not be this machine's. Without an answer, a path counts as being there.
func present(ctx context.Context, t *run.Tree, paths []shell.Path) func(string) int {
	counts := map[string]int{}
	var asked []string
	var script strings.Builder
	for _, use := range paths {
		if _, known := counts[use.Text]; !known {
			text := strings.TrimRight(use.Text, "/")
			asked, counts[use.Text] = append(asked, use.Text), strings.Count(text, "/")+1
			fmt.Fprintf(&script, "present '%s' %d\n", strings.ReplaceAll(text, "'", `'\''`), counts[use.Text])
		}
	}
	if len(asked) > 0 {
		printed, _ := t.Chore(ctx, countPresent+script.String())
		if answers := strings.Fields(printed); len(answers) == len(asked) {
			for i, answer := range answers {
				if count, err := strconv.Atoi(answer); err == nil {
					counts[asked[i]] = count
				}
			}
		}
	}
	return func(path string) int { return counts[path] }
}

// needsAuthor says whether a criterion is about something outside the repository that no sandbox has.
func (r *replayer) needsAuthor(group []*trial) bool {
	return r.Paths != nil && slices.ContainsFunc(group, func(t *trial) bool { return r.Paths.NeedsAuthor(t.Check.Script) })
}
