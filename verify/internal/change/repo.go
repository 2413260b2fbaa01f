// Package change reads a pull request from git objects. Only WorkTree looks at uncommitted files, and nothing writes to
// the repository. go-git reads objects; the git binary walks history and compares, where go-git is slow or wrong.
package change

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Repo is an open repository. It is safe for concurrent use.
type Repo struct {
	git     git
	objects *objects
	// commonDir is the .git folder that all work trees share.
	commonDir string
	// shallow holds the commits whose parents were not fetched.
	shallow map[string]bool
}

// Open opens the repository that holds dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, fmt.Errorf("cannot open the repository: %w", err)
	}
	// A path may hold line ends, so each comes last in an answer of its own.
	out, err := git{dir: dir}.run(ctx, "rev-parse", "--show-object-format", "--absolute-git-dir")
	if err != nil {
		return nil, fmt.Errorf("cannot open %q as a git repository: %w", dir, err)
	}
	format, gitDir, _ := strings.Cut(out, "\n")
	commonDir, err := git{dir: dir}.run(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
	if err != nil {
		return nil, err
	}
	if !filepath.IsAbs(commonDir) {
		return nil, errors.New("git 2.31 or later is needed")
	}
	if format != "sha1" {
		return nil, fmt.Errorf("the repository uses %s object ids; only sha1 repositories can be read", format)
	}
	return openAt(gitDir, commonDir)
}

func openAt(gitDir, commonDir string) (*Repo, error) {
	boundary, err := os.ReadFile(filepath.Join(commonDir, "shallow"))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	repo := &Repo{commonDir: commonDir, shallow: map[string]bool{}, git: git{
		// With no work tree and no index, no uncommitted .gitattributes can sway a diff.
		dir: gitDir,
		options: []string{
			"--git-dir", gitDir, "--work-tree", gitDir,
			"-c", "core.attributesFile=" + os.DevNull, "-c", "core.bigFileThreshold=" + maxLineDiffSize,
		},
		env: []string{"GIT_INDEX_FILE=" + filepath.Join(gitDir, "proofmark-no-index")},
	}}
	repo.objects = openObjects(commonDir, repo.git)
	for id := range strings.FieldsSeq(string(boundary)) {
		repo.shallow[id] = true
	}
	return repo, nil
}

// fetchWhole gets all that a partial clone lacks of a tree in one request, where git grep would make one for each file.
func (r *Repo) fetchWhole(ctx context.Context, tree *Tree) error {
	if promised, _ := fs.Glob(os.DirFS(r.commonDir), "objects/pack/*.promisor"); len(promised) == 0 {
		return nil
	}
	// Packing is the one command that asks for them together without needing the remote's name.
	return r.git.stream(ctx, strings.NewReader(tree.root+"\n"), io.Discard,
		"pack-objects", "--revs", "--stdout", "--quiet", "--window=0", "--compression=0", "--no-use-bitmap-index")
}

// GitDir is the folder in which git keeps the state of this checkout alone.
func (r *Repo) GitDir() string { return r.git.dir }

// Close releases the repository's files.
func (r *Repo) Close() error {
	return r.objects.stores.close()
}

// Resolve returns the tree of the commit that a revision names.
func (r *Repo) Resolve(ctx context.Context, revision string) (*Tree, error) {
	id, err := r.git.run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if foundNothing(err) {
		return nil, fmt.Errorf("the repository has no commit %q; check the name, or fetch it", revision)
	}
	if err != nil {
		return nil, err
	}
	commit, err := r.commit(id)
	return commit.Tree, err
}

// DefaultBranch names the branch that pull requests go to: the remote's default, else the usual names.
func (r *Repo) DefaultBranch(ctx context.Context) (string, error) {
	candidates := []string{"refs/remotes/origin/HEAD"}
	for _, name := range []string{"main", "master", "trunk"} {
		candidates = append(candidates, "refs/remotes/origin/"+name, "refs/heads/"+name)
	}
	format := "--format=%(refname) %(if)%(symref)%(then)%(symref:short)%(else)%(refname:short)%(end)"
	out, err := r.git.run(ctx, append([]string{"for-each-ref", format}, candidates...)...)
	if err != nil {
		return "", err
	}
	names := map[string]string{}
	for line := range strings.Lines(out) {
		ref, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		names[ref] = name
	}
	for _, ref := range candidates {
		if name, found := names[ref]; found {
			return name, nil
		}
	}
	return "", errors.New("cannot tell the default branch: there is no origin/HEAD, main, master or trunk; name it with --base")
}

// branchName is the local name of the branch that a revision names, or "main" if it names none.
func (r *Repo) branchName(ctx context.Context, revision string) (string, error) {
	ref, err := r.git.run(ctx, "rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", revision)
	if name, local := strings.CutPrefix(ref, "refs/heads/"); local {
		return name, err
	}
	if name, remote := strings.CutPrefix(ref, "refs/remotes/"); remote {
		_, name, _ = strings.Cut(name, "/")
		return name, err
	}
	return "main", err
}
