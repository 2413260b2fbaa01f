package verify

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/toolchain"
)

// Survey is what a repository shows of itself before Proofmark is set up in it.
type Survey struct {
	// Root is the top of the work tree.
	Root string
	// Branch is the default branch, without a remote's name. If none is known, it is the current one.
	Branch string
	// Toolchain is the name of the one that the default branch's manifests suggest, or empty.
	Toolchain string
	// Setup, Suite and Image are what a replay uses where the policy is silent.
	Setup        []string
	Suite, Image string
	// Harnesses are those that have left files in the work tree.
	Harnesses []Harness
	// PacksIgnored says that git ignores packed runs.
	PacksIgnored bool
}

// Harness is a coding agent's harness that a repository uses.
type Harness struct {
	Name string
	// Packed says that a run reaches a pull request as a packed copy, so the harness's own folder may be ignored.
	Packed bool
	// Ignored says that git ignores Folder, where the harness keeps its evidence.
	Ignored bool
	Folder  string
}

// harnessSigns tell a harness by its evidence folder, or by another path that only it makes.
var harnessSigns = []struct {
	Harness
	others []string
}{
	{Harness{Name: "glm-hammer", Folder: ".glm-hammer", Packed: true}, []string{"docs/glm-hammer"}},
}

// SurveyRepo looks at the work tree that holds dir, which need not have a commit. It changes nothing.
func SurveyRepo(ctx context.Context, dir string) (Survey, error) {
	repo, err := change.Open(ctx, dir)
	if err != nil {
		return Survey{}, err
	}
	defer repo.Close()
	var s Survey
	if s.Root, err = askGit(ctx, dir, "rev-parse", "--show-toplevel"); err != nil {
		return s, fmt.Errorf("%q is not in a work tree: %w", dir, err)
	}
	base, err := repo.DefaultBranch(ctx)
	if err != nil {
		base = "HEAD"
		s.Branch, err = askGit(ctx, s.Root, "symbolic-ref", "--short", base)
	} else {
		s.Branch, err = askGit(ctx, s.Root, "rev-parse", "--symbolic-full-name", base)
		s.Branch = strings.TrimPrefix(strings.TrimPrefix(s.Branch, "refs/heads/"), "refs/remotes/origin/")
	}
	if err != nil || s.Branch == "" {
		return s, fmt.Errorf("cannot tell the default branch of %q; switch to it, or run `git remote set-head origin --auto`", s.Root)
	}
	// Before the first commit there is no tree, and so no toolchain.
	if tree, unborn := repo.Resolve(ctx, base); unborn == nil {
		tools, err := toolchain.Detect(tree)
		if err != nil {
			return s, err
		}
		s.Toolchain, s.Setup, s.Suite, s.Image = tools.Name, tools.Setup, tools.Suite, tools.Image
	}
	for _, sign := range harnessSigns {
		if s.has(sign.Folder) || slices.ContainsFunc(sign.others, s.has) {
			sign.Ignored = s.ignores(ctx, sign.Folder)
			s.Harnesses = append(s.Harnesses, sign.Harness)
		}
	}
	s.PacksIgnored = s.ignores(ctx, ".proofmark/runs")
	return s, ctx.Err()
}

func (s Survey) has(path string) bool {
	_, err := os.Lstat(filepath.Join(s.Root, path))
	return err == nil
}

// ignores asks about a file in the folder, so that the folder need not exist and `folder/*` counts too.
func (s Survey) ignores(ctx context.Context, folder string) bool {
	_, err := askGit(ctx, s.Root, "check-ignore", "--quiet", "--no-index", folder+"/file")
	return err == nil
}

func askGit(ctx context.Context, dir string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir = dir
	out, err := command.Output()
	return strings.TrimSuffix(string(out), "\n"), err
}
