package replay

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"time"

	"github.com/proofmark/proofmark/verify/internal/run/probe"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// maxStatusLog bounds what is read of a script's log of exit statuses.
const maxStatusLog = 4 << 20

// Tree is a checkout that is set up once and can return to that state.
type Tree struct {
	session   *Session
	workspace sandbox.Workspace
	name      string
	used      bool
	// Limit, if set, replaces the session's Timeout where it is shorter.
	Limit time.Duration
	// done holds the step of each script that has run, by its key.
	done map[string]*Step
}

// Open checks out a commit and sets it up. If a set-up command fails, it returns that step in place of a tree.
func (s *Session) Open(ctx context.Context, name, commit string, setup []shell.Script) (*Tree, *Step, error) {
	workspace, err := s.Sandbox.Open(ctx, func(dir string) error { return s.Checkout(ctx, commit, dir) })
	if err != nil {
		return nil, nil, fmt.Errorf("check out the %s: %w", name, err)
	}
	tree := &Tree{session: s, workspace: workspace, name: name, done: map[string]*Step{}}
	for _, script := range setup {
		step, err := tree.run(ctx, Setup, script, nil)
		if err != nil {
			return nil, nil, err
		}
		if step.Failed() {
			return nil, step, workspace.Close()
		}
	}
	if err := workspace.Save(ctx); err != nil {
		return nil, nil, fmt.Errorf("save the %s: %w", name, err)
	}
	tree.used = false
	return tree, nil, nil
}

// Reset returns the checkout to how set-up left it. Under another name it counts as another tree, in which every
// command runs anew.
func (t *Tree) Reset(ctx context.Context, name string) error {
	if name != t.name {
		t.name, t.done = name, map[string]*Step{}
	}
	if !t.used {
		return nil
	}
	t.used = false
	if err := t.workspace.Restore(ctx); err != nil {
		return fmt.Errorf("restore the %s: %w", name, err)
	}
	return nil
}

// Edit resets the checkout under a new name and changes files in it. Their paths start at the checkout's root.
func (t *Tree) Edit(ctx context.Context, name string, files []sandbox.File) error {
	if err := t.Reset(ctx, name); err != nil {
		return err
	}
	t.used, t.done = true, map[string]*Step{}
	files = slices.Clone(files)
	for i := range files {
		files[i].Path = path.Join(t.workspace.Dir(), files[i].Path)
	}
	if err := t.workspace.Write(ctx, files); err != nil {
		return fmt.Errorf("prepare the checkout with %s: %w", name, err)
	}
	return nil
}

// Run runs a script, unless the same one has run in this tree. To the rest of the script, the forgiven calls pass.
func (t *Tree) Run(ctx context.Context, kind Kind, script shell.Script, forgiven ...shell.Exit) (*Step, error) {
	if step := t.done[script.Key]; step != nil && len(forgiven) == 0 {
		return step, nil
	}
	step, err := t.run(ctx, kind, script, forgiven)
	t.done[script.Key] = step
	return step, err
}

func (t *Tree) run(ctx context.Context, kind Kind, script shell.Script, forgiven []shell.Exit) (*Step, error) {
	t.used = true
	step := &Step{Kind: kind, Command: script.Text, Tree: t.name}
	end := t.session.announce(step)
	err := t.observe(ctx, step, script, forgiven)
	end(err)
	if err != nil {
		return nil, fmt.Errorf("run %s: %w", Brief(script.Text), err)
	}
	t.session.steps = append(t.session.steps, step)
	return step, nil
}

func (t *Tree) observe(ctx context.Context, step *Step, script shell.Script, forgiven []shell.Exit) error {
	folder := path.Join(t.workspace.Scratch(), "statuses", strconv.Itoa(len(t.session.steps)))
	log := sandbox.File{Path: path.Join(folder, "log"), Mode: 0o666}
	err := t.workspace.Write(ctx, []sandbox.File{log})
	if err != nil {
		return err
	}
	command := sandbox.Command{Timeout: min(t.session.Timeout, cmp.Or(t.Limit, t.session.Timeout))}
	if script, err = t.redirect(step.Kind, script); err != nil {
		return err
	}
	command.Script, command.Env = script.Watched(log.Path, forgiven)
	if step.Outcome, step.Report, err = probe.Run(ctx, t.workspace, command); err != nil {
		return err
	}
	logs, err := t.workspace.Collect(ctx, folder, maxStatusLog)
	if err != nil {
		return err
	}
	// What set-up tolerates is the maintainers' choice, so only its own exit code counts.
	if len(logs) > 0 && step.Kind != Setup {
		step.Exits = script.Exits(string(logs[0].Data))
	}
	if step.Failed() && step.Excuse != nil {
		return step.Excuse
	}
	if step.Failed() && !step.TimedOut && len(step.FailedTests()) == 0 {
		step.Missing, err = t.missingTool(ctx, step)
	}
	return err
}

// chore runs a script of Proofmark's own, which is no step. A sandbox that has failed shows at the next step.
func (t *Tree) chore(ctx context.Context, script string) (printed string, succeeded bool) {
	outcome, err := t.workspace.Run(ctx, sandbox.Command{Script: script, Timeout: t.session.Timeout})
	return outcome.Stdout, err == nil && outcome.ExitCode == 0
}

func (t *Tree) succeeds(ctx context.Context, script string) bool {
	_, succeeded := t.chore(ctx, script)
	return succeeded
}
