package replay

import (
	"context"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/run"
)

// leftovers are how a checkout differs from its commit, as lines of "git status".
type leftovers []string

// leftoversIn leaves out the caches that any run writes. A sandbox without git shows none.
func leftoversIn(ctx context.Context, known lang.Set, t *run.Tree) leftovers {
	script := "git -c core.quotePath=false status --porcelain --ignored"
	for _, language := range known {
		for _, name := range language.Litter {
			script += " | grep -v -e " + name
		}
	}
	printed, _ := t.Chore(ctx, script)
	return slices.Collect(strings.Lines(printed))
}

func (l leftovers) since(earlier leftovers) leftovers {
	return slices.DeleteFunc(l, func(line string) bool { return slices.Contains(earlier, line) })
}

// editTheSuite says whether a committed file has changed, or test code has appeared.
func (l leftovers) editTheSuite(known lang.Set) bool {
	return slices.ContainsFunc(l, func(line string) bool {
		status, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		file = strings.Trim(file, `"`)
		return status != "??" && status != "!!" || project.Path(known, file) == policy.Test && known.IsCode(file)
	})
}
