package change

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Staging says what a snapshot takes from the work tree, beyond the index.
type Staging struct {
	// All is everything that `git add --all` would take. Without it, only Paths are taken.
	All   bool
	Paths []string
	// Forced is a folder that is taken even if it is ignored.
	Forced string
}

// Snapshot commits the work tree on top of HEAD.
// The commit exists only in the returned repository, which lives in the empty folder temp and borrows from source.
func (w WorkTree) Snapshot(ctx context.Context, source *Repo, temp string, take Staging) (repo *Repo, commit string, err error) {
	if err := (git{dir: temp, isolated: true}).create(ctx, "--bare"); err != nil {
		return nil, "", err
	}
	if err := source.lendTo(temp); err != nil {
		return nil, "", err
	}
	staged := w.git
	staged.options = []string{"-c", "core.safecrlf=false", "-c", "core.splitIndex=false", "-c", "user.name=proofmark", "-c", "user.email=proofmark@localhost"}
	staged.env = []string{"GIT_INDEX_FILE=" + filepath.Join(temp, "index"), "GIT_OBJECT_DIRECTORY=" + filepath.Join(temp, "objects")}
	if take.All {
		_, err = staged.run(ctx, "add", "--all", "--sparse")
	} else if len(take.Paths) > 0 {
		_, err = staged.feed(ctx, strings.Join(take.Paths, "\x00")+"\x00", "update-index", "--add", "--remove", "--replace", "-z", "--stdin")
	}
	if err != nil {
		return nil, "", err
	}
	if take.Forced != "" {
		if _, err = staged.run(ctx, "add", "--force", "--sparse", "--", take.Forced); err != nil {
			return nil, "", err
		}
	}
	tree, err := staged.run(ctx, "write-tree")
	if err != nil {
		return nil, "", err
	}
	// With its parent's date, the same work is the same commit.
	date, err := w.git.run(ctx, "log", "-1", "--no-show-signature", "--format=@%ct +0000", "HEAD", "--")
	if err != nil {
		return nil, "", err
	}
	staged.env = append(staged.env, "GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date)
	if commit, err = staged.run(ctx, "commit-tree", "--no-gpg-sign", "-p", "HEAD", "-m", "The work tree", tree); err != nil {
		return nil, "", err
	}
	// git goes on working in the source, which alone knows where a partial clone gets what it lacks.
	repo = new(*source)
	repo.git.env = append(slices.Clone(source.git.env), "GIT_ALTERNATE_OBJECT_DIRECTORIES="+storeName(filepath.Join(temp, "objects")))
	repo.objects = openObjects(temp, repo.git)
	return repo, commit, nil
}

// storeName quotes the path of an object folder where git's list of alternates would otherwise split it.
func storeName(dir string) string {
	if !strings.ContainsAny(dir, "\n"+string(os.PathListSeparator)) {
		return dir
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(dir) + `"`
}

// lendTo gives an empty repository this one's objects and index.
func (r *Repo) lendTo(gitDir string) error {
	store := storeName(filepath.Join(r.commonDir, "objects"))
	if err := os.WriteFile(filepath.Join(gitDir, "objects", "info", "alternates"), []byte(store+"\n"), 0o644); err != nil {
		return err
	}
	if err := copyWithDate(filepath.Join(r.git.dir, "index"), filepath.Join(gitDir, "index")); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// copyWithDate copies a file with its modification time. Git compares that time with each index entry's, to know which
// files it has to read again.
func copyWithDate(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, data, 0o644), os.Chtimes(to, info.ModTime(), info.ModTime()))
}
