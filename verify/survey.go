package verify

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	formats "github.com/proofmark/proofmark/verify/internal/format/all"
	"github.com/proofmark/proofmark/verify/internal/lang"
	languages "github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/pack/packform"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// Survey is what a repository shows of itself before Proofmark is set up in it.
type Survey struct {
	// Root is the top of the work tree.
	Root string
	// Branch is the default branch, without a remote's name. If none is known, it is the current one.
	Branch string
	// Projects are those that the default branch's files suggest. The first is at the repository's top.
	Projects []SurveyedProject
	// Policy is the name of the work tree's policy file, or the usual name if it has none.
	Policy string
	// Harnesses are those that have left files in the work tree.
	Harnesses []string
	// Packs says that one of them has runs that are packed.
	Packs bool
	// Lists are the tools whose task lists or plans are in the work tree.
	Lists []string
	// Ignored has a file for each place of evidence that must be committed and that git ignores.
	Ignored []string
}

// SurveyedProject is what a replay uses for one folder where the policy is silent.
type SurveyedProject struct {
	Path string
	// Toolchain is empty where no manifest or test file names one.
	Toolchain    string
	Setup        []string
	Suite, Image string
	// HasTests is also true of a workspace that has no suite but its members'.
	HasTests bool
}

// SurveyRepo looks at the work tree that holds dir, which need not have a commit. It changes nothing.
func SurveyRepo(ctx context.Context, dir string) (Survey, error) {
	repo, err := change.Open(ctx, dir)
	if err != nil {
		return Survey{}, err
	}
	defer repo.Close()
	work, err := change.OpenWorkTree(ctx, dir)
	if err != nil {
		return Survey{}, err
	}
	s := Survey{Root: work.Top}
	if s.Policy, err = policyIn(s.Root); err != nil {
		return s, err
	}
	base, err := repo.DefaultBranch(ctx)
	if err != nil {
		base = "HEAD"
	}
	if s.Branch = work.Branch(ctx, base); s.Branch == "" {
		return s, fmt.Errorf("cannot tell the default branch of %q; switch to it, or run `git remote set-head origin --auto`", s.Root)
	}
	// Before the first commit there is no tree, and so no toolchain.
	if tree, unborn := repo.Resolve(ctx, base); unborn == nil {
		found, err := project.Find(project.Top(languages.Languages, tree))
		if err != nil {
			return s, err
		}
		for _, p := range found {
			s.Projects = append(s.Projects, SurveyedProject{p.Dir, p.Name, p.Setup, p.Suite, p.Image, p.HasTests()})
		}
	}
	var evidence []string
	for _, f := range formats.Formats {
		if slices.ContainsFunc(f.Signs, s.has) {
			s.Harnesses, s.Packs, evidence = append(s.Harnesses, f.Name), s.Packs || f.Packing != nil, append(evidence, f.Committed...)
		}
		for _, tool := range f.Lists {
			if slices.ContainsFunc(tool.Signs, s.has) {
				s.Lists = append(s.Lists, tool.Name)
			}
		}
	}
	if s.Packs {
		evidence = append(evidence, packform.Root+"/run/manifest")
	}
	s.Ignored = slices.DeleteFunc(evidence, func(file string) bool {
		rule, _ := work.IgnoredBy(ctx, file) // git refuses to answer for a path behind a link.
		return rule == ""
	})
	return s, ctx.Err()
}

// Call is one simple command of a script.
type Call struct {
	// Words are its program and arguments.
	Words []string
	// Kind is "test", "lint", "build", "look", "trivial", or "artifact" for a script or target of the project's.
	Kind string
}

// Calls reads a script, and has none for one that is no shell.
func Calls(script string) (calls []Call) {
	parsed, _ := shell.Parse(script)
	for _, call := range parsed.Calls {
		calls = append(calls, Call{call.Words(), string(call.Kind)})
	}
	return calls
}

// IsSuite says that a command does no other than the project's suite.
func (p SurveyedProject) IsSuite(command string) bool {
	suite, suiteErr := shell.Parse(p.Suite)
	script, err := shell.Parse(command)
	return err == nil && suiteErr == nil && (script.Key == suite.Key || script.Repeats(suite, languages.Languages.Patterns(lang.Verbosity)))
}

func (s Survey) has(glob string) bool {
	matches, _ := fs.Glob(os.DirFS(s.Root), glob)
	return len(matches) > 0
}

func policyIn(root string) (string, error) {
	names, err := fs.Glob(os.DirFS(root), ".*/*")
	switch names = slices.DeleteFunc(names, func(name string) bool { return !policy.IsPath(name) }); len(names) {
	case 0:
		return policy.Path, err
	case 1:
		return names[0], err
	}
	return "", policy.Rivals(names[0], names[1])
}
