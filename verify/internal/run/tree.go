package run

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
	pool      *Pool
	workspace sandbox.Workspace
	name      string
	used      bool
	// Limit, if set, replaces the pool's Timeout where it is shorter.
	Limit time.Duration
	// Env holds NAME=value pairs for the hooks.
	Env []string
	// done holds the step of each script that has run, by its key.
	done map[string]*Step
}

// Open checks out a commit and sets it up. If a set-up command fails, it returns that step in place of a tree.
func (p *Pool) Open(ctx context.Context, name, commit string) (*Tree, *Step, error) {
	fill, setup := func(dir string) error { return p.checkOut(ctx, commit, dir) }, p.setupOf(commit)
	if keeper, keeps := p.Sandbox.(sandbox.Keeper); keeps && p.Keeping != nil && len(setup) > 0 {
		return p.reopen(ctx, keeper, name, commit, fill)
	}
	workspace, err := p.Sandbox.Open(ctx, fill)
	if err != nil {
		return nil, nil, fmt.Errorf("check out the %s: %w", name, err)
	}
	return p.setUp(ctx, workspace, name, setup)
}

func (p *Pool) setUp(ctx context.Context, workspace sandbox.Workspace, name string, scripts []shell.Script) (*Tree, *Step, error) {
	tree := &Tree{pool: p, workspace: workspace, name: name, done: map[string]*Step{}}
	for _, script := range scripts {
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
	t.pool.outside = outside{}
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
	fresh := !t.used
	if err := t.resetOutside(ctx); err != nil {
		return nil, err
	}
	step, err := t.run(ctx, kind, script, forgiven)
	if err != nil {
		return nil, err
	}
	step.Fresh, t.done[script.Key] = fresh, step
	t.pool.noteOutside(script, step)
	return step, nil
}

// Ran says whether Run would answer with an earlier step, in a checkout that has the given name.
func (t *Tree) Ran(name string, script shell.Script) bool {
	return t.name == name && t.done[script.Key] != nil
}

// Forget makes the next Run of a script really run it.
func (t *Tree) Forget(script shell.Script) { delete(t.done, script.Key) }

// Close removes a checkout that is not shared.
func (t *Tree) Close() error { return t.workspace.Close() }

func (t *Tree) run(ctx context.Context, kind Kind, script shell.Script, forgiven []shell.Exit) (*Step, error) {
	step := &Step{ID: t.pool.nextStep(), Kind: kind, Command: script.Text, Tree: t.name}
	t.used = true
	end := t.pool.announce(step)
	err := t.observe(ctx, step, script, forgiven)
	end(err)
	if err != nil {
		return nil, fmt.Errorf("run %s: %w", Brief(script.Text), err)
	}
	t.pool.steps = append(t.pool.steps, step)
	return step, nil
}

func (t *Tree) observe(ctx context.Context, step *Step, script shell.Script, forgiven []shell.Exit) error {
	folder := path.Join(t.workspace.Scratch(), "statuses", strconv.Itoa(int(step.ID)))
	log := sandbox.File{Path: path.Join(folder, "log"), Mode: 0o666}
	err := t.workspace.Write(ctx, []sandbox.File{log})
	if err != nil {
		return err
	}
	command := sandbox.Command{Timeout: min(t.pool.Timeout, cmp.Or(t.Limit, t.pool.Timeout)), Privileged: t.pool.prepares(script)}
	if script, err = t.redirect(step.Kind, script); err != nil {
		return err
	}
	command.Script, command.Env = probe.Shimming(t.pool.Languages, script).Watched(log.Path, forgiven)
	command.Env = append(command.Env, t.Env...)
	if step.Outcome, step.Report, err = probe.Run(ctx, t.pool.Languages, t.workspace, command); err != nil {
		return err
	}
	t.pool.inCommon().names.Settle(step.Report)
	for _, round := range step.Report.Rounds {
		t.pool.common.names.Settle(round)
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

// prepares says whether a script is set-up or the reset, whatever kind of step runs it.
func (p *Pool) prepares(script shell.Script) bool {
	same := func(other shell.Script) bool { return other.Key == script.Key }
	return same(p.ResetCommand) || slices.ContainsFunc(p.Setup, same) || slices.ContainsFunc(p.BaseSetup, same)
}

// redirect makes a script run in this checkout wherever it names the repository.
func (t *Tree) redirect(kind Kind, script shell.Script) (shell.Script, error) {
	if t.pool.Paths == nil {
		return script, nil
	}
	t.pool.inCommon().repository.Lock()
	defer t.pool.common.repository.Unlock()
	ofPolicy := kind == Setup || t.pool.isSuite(script)
	return t.pool.Paths.Redirect(script, t.workspace.Dir(), !ofPolicy)
}

// Chore runs a script of Proofmark's own, which is no step. A sandbox that has failed shows at the next step.
func (t *Tree) Chore(ctx context.Context, script string) (printed string, succeeded bool) {
	outcome, err := t.workspace.Run(ctx, sandbox.Command{Script: script, Timeout: t.pool.Timeout})
	return outcome.Stdout, err == nil && outcome.ExitCode == 0
}

// Succeeds says whether a chore exits with 0.
func (t *Tree) Succeeds(ctx context.Context, script string) bool {
	_, succeeded := t.Chore(ctx, script)
	return succeeded
}
