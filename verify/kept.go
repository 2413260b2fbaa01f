package verify

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/internal/cache"
	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

const withoutCache = "pass --cache=false to run it all afresh"

// Fingerprint names the commits that Verify would judge, and costs little. It is empty if they are one and the same.
func Fingerprint(ctx context.Context, options Options) (string, error) {
	in, span, err := locate(ctx, options)
	defer in.close()
	if err != nil {
		return "", err
	}
	base, err := in.repo.Resolve(ctx, span.Base)
	if err != nil {
		return "", err
	}
	head, err := in.repo.Resolve(ctx, span.Head)
	if err != nil || head.Commit == base.Commit {
		return "", err
	}
	return base.Commit + ".." + head.Commit, nil
}

// keptResult is the place in the cache for a verification's result. The zero value is no place.
type keptResult struct{ root, key string }

// keptResult goes by all that Proofmark hands to the work. What lies outside, such as a database, it cannot know.
func (in input) keptResult() keptResult {
	o := in.options
	if o.Cache == "" || o.Pull != nil || in.change == nil || in.facts.Policy.Depth == "" {
		return keptResult{}
	}
	env, _ := environment(in.facts.Policy.AllEnv())
	asked := fmt.Sprint(in.change.BaseName, o.Shard, o.WithDiff, o.WorkTree, o.Head == "", o.Base == "", o.Replay, in.notices)
	return keptResult{o.Cache, cache.Key("result", in.change.Base.Commit, in.change.Head.Commit, fmt.Sprintf("%+v", in.facts.Policy),
		strings.Join(env, "\x00"), os.Getenv("PATH"), o.Description, asked)}
}

func (k keptResult) load() (result Result, found bool) {
	k.use(func(entry *cache.Entry) {
		if result, found = cache.Take[Result](entry); found {
			_ = cache.Keep(entry, result, 0)
			result.Notices = append(result.Notices, "nothing has changed since an earlier run, so this is its result; "+withoutCache)
		}
	})
	return result, found
}

// store leaves out what another try may well change.
func (k keptResult) store(result Result) {
	hasFailed := slices.ContainsFunc(result.Steps, func(step Step) bool { return step.Kind != string(run.Control) && step.Outcome != StepPassed })
	if len(result.Causes) == 0 && len(result.Steps) > 0 && !hasFailed {
		k.use(func(entry *cache.Entry) { _ = cache.Keep(entry, result, 0) })
	}
}

// use does nothing where the cache cannot be had, since no verdict depends on it.
func (k keptResult) use(work func(*cache.Entry)) {
	if k.root == "" {
		return
	}
	if entry, err := cache.Open(k.root, k.key); err == nil {
		work(entry)
		_ = entry.Close()
	}
}

// keeping says how a group's set-up is kept between runs, or is nil.
func keeping(ctx context.Context, at site, group *project.Group, env []string) *run.Keeping {
	root, languages := at.in.options.Cache, at.static.Languages
	if root == "" || at.static.Policy.Sandbox != "host" || liesInAProject(languages, root) {
		return nil
	}
	return &run.Keeping{
		Key: func(commit string, setup []shell.Script) (string, error) {
			tree, err := at.in.repo.Resolve(ctx, commit)
			if err != nil {
				return "", err
			}
			return setupKey(languages, tree, setup, slices.Concat(env, []string{at.in.repo.GitDir(), group.Dir, os.Getenv("PATH")}))
		},
		Rebuild: func(setup []shell.Script) []shell.Script { return control.Rebuilding(languages, setup, group.Rebuild) },
	}
}

// liesInAProject says that tools would find a manifest above the folder, and so packages that the repository lacks.
func liesInAProject(languages lang.Set, dir string) bool {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		entries, _ := os.ReadDir(dir)
		if slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
			return languages.Any(func(l *lang.Language) bool {
				return isMark(l, entry.Name()) || slices.Contains(l.Installed, entry.Name())
			})
		}) {
			return true
		}
	}
	return false
}

func isMark(l *lang.Language, name string) bool { return l.Marks != nil && l.Marks.MatchString(name) }

// setupKey digests what set-up may read: its commands and programs, and every file but docs and the source that it does not name.
func setupKey(languages lang.Set, tree *change.Tree, setup []shell.Script, parts []string) (string, error) {
	commands := ""
	for _, script := range setup {
		commands += script.Text + "\n"
		for _, call := range script.Calls {
			program, _ := exec.LookPath(call.Program) // One that set-up installs has no identity yet.
			parts = append(parts, cache.Identity(program))
		}
	}
	entries, err := tree.List("")
	for _, entry := range entries {
		name := path.Base(entry.Path)
		isProse := strings.EqualFold(path.Ext(name), ".md")
		isRead := !languages.IsCode(name) && !isProse || strings.Contains(commands, name) || languages.Any(func(l *lang.Language) bool { return isMark(l, name) })
		if isRead && entry.Kind != change.Folder {
			parts = append(parts, fmt.Sprint(entry.Path, entry.ID))
		}
	}
	return cache.Key(append(parts, commands)...), err
}
