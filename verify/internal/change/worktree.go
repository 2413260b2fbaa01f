package change

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// WorkTree is a checkout with what is not committed. No verdict ever rests on it.
type WorkTree struct {
	// Top is the checkout's top folder.
	Top string
	git git
}

// OpenWorkTree opens the checkout that holds dir.
func OpenWorkTree(ctx context.Context, dir string) (WorkTree, error) {
	top, err := git{dir: dir}.run(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return WorkTree{}, fmt.Errorf("%q is not in a git checkout: %w", dir, err)
	}
	return WorkTree{top, git{dir: top}}, nil
}

// Uncommitted lists the paths that differ from HEAD, and those of them that git does not track.
func (w WorkTree) Uncommitted(ctx context.Context) (paths []string, untracked map[string]bool, err error) {
	out, err := w.git.feed(ctx, "", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
	untracked = map[string]bool{}
	for record := range strings.SplitSeq(out, "\x00") {
		if len(record) > len("XY ") {
			paths = append(paths, record[3:])
			untracked[record[3:]] = record[0] == '?'
		}
	}
	return paths, untracked, err
}

// Unstaged has the paths at which the work tree differs from the index, untracked files among them. A file that was
// announced with `git add --intent-to-add`, or has a conflict, is among them but false.
func (w WorkTree) Unstaged(ctx context.Context) (map[string]bool, error) {
	out, err := w.git.feed(ctx, "", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
	paths := map[string]bool{}
	for record := range strings.SplitSeq(out, "\x00") {
		if len(record) > len("XY ") && record[1] != ' ' {
			paths[strings.TrimSuffix(record[3:], "/")] = record[1] != 'A' && record[1] != 'U'
		}
	}
	return paths, err
}

// Branch is the branch that a revision names, without the remote, or nothing. HEAD's need not have a commit.
func (w WorkTree) Branch(ctx context.Context, revision string) string {
	args := []string{"rev-parse", "--symbolic-full-name", revision}
	if revision == "HEAD" {
		args = []string{"symbolic-ref", revision}
	}
	ref, err := w.git.run(ctx, args...)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(strings.TrimPrefix(ref, "refs/heads/"), "refs/remotes/origin/")
}

// IgnoredBy names the file and line of the rule by which git ignores a path, or nothing. A folder's ends in a slash.
func (w WorkTree) IgnoredBy(ctx context.Context, path string) (string, error) {
	out, err := w.git.feed(ctx, path+"\x00", "check-ignore", "--no-index", "--verbose", "-z", "--stdin")
	if foundNothing(err) {
		return "", nil
	}
	fields := strings.Split(out, "\x00")
	if err != nil || len(fields) < 3 || strings.HasPrefix(fields[2], "!") {
		return "", err
	}
	return fmt.Sprintf("%q at %s:%s", fields[2], fields[0], fields[1]), nil
}

// Modified is when a file was last written; the zero time if that is unknown.
func (w WorkTree) Modified(file string) time.Time {
	info, err := os.Lstat(filepath.Join(w.Top, file))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// Authored has the author dates of the commits from base to HEAD that touch each path, which a rebase keeps.
func (w WorkTree) Authored(ctx context.Context, base string) (map[string][]time.Time, error) {
	return w.dates(ctx, base, "%at")
}

func (w WorkTree) dates(ctx context.Context, base, placeholder string) (map[string][]time.Time, error) {
	out, err := w.git.feed(ctx, "", "log", "--no-show-signature", "--no-renames", "--name-only", "-z", "--format=/"+placeholder, base+"..HEAD", "--")
	dates := map[string][]time.Time{}
	var date time.Time
	for field := range strings.SplitSeq(out, "\x00") {
		field = strings.TrimPrefix(field, "\n")
		if seconds, isDate := strings.CutPrefix(field, "/"); isDate {
			date = unixTime(seconds)
		} else {
			dates[field] = append(dates[field], date)
		}
	}
	return dates, err
}

// CommittedSince has the paths that the commits from base to HEAD touch, of those made or amended after a time.
func (w WorkTree) CommittedSince(ctx context.Context, base string, since time.Time) (map[string]bool, error) {
	dates, err := w.dates(ctx, base, "%ct")
	paths := map[string]bool{}
	for file, all := range dates {
		paths[file] = slices.ContainsFunc(all, func(date time.Time) bool { return date.After(since) })
	}
	return paths, err
}

// RewrittenUntil returns the last time at which git itself may have rewritten files, as a checkout or rebase does. An
// earlier file date then shows no edit. After a stash it returns the present, since git does not log when a stash is
// applied.
func (w WorkTree) RewrittenUntil(ctx context.Context, since time.Time) (time.Time, error) {
	out, err := w.git.feed(ctx, "", "log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%T %gd %gs", "HEAD", "--")
	until := since
	lines := strings.Split(out, "\n")
	for i, line := range lines[:len(lines)-1] {
		tree, entry, _ := strings.Cut(line, " HEAD@{")
		seconds, action, _ := strings.Cut(entry, "} ")
		at := unixTime(seconds)
		switch {
		case strings.HasPrefix(action, "checkout:") && strings.HasPrefix(lines[i+1], tree):
			// A checkout of the same tree, as when a branch is created, writes no file.
		case at.Before(since.Truncate(time.Second)) || strings.HasPrefix(action, "commit") && !strings.HasPrefix(action, "commit (merge)"):
		case action == "reset: moving to HEAD":
			return time.Now(), err
		case at.After(until):
			until = at
		}
	}
	return until, err
}

func unixTime(seconds string) time.Time {
	number, _ := strconv.ParseInt(seconds, 10, 64)
	return time.Unix(number, 0)
}

// Branches are the tips of the local branches.
func (w WorkTree) Branches(ctx context.Context) ([]string, error) {
	out, err := w.git.run(ctx, "for-each-ref", "--format=%(objectname)", "refs/heads")
	return strings.Fields(out), err
}

// CheckedOut is false after `git clone --no-checkout`, where git reports every file as deleted.
func (w WorkTree) CheckedOut(ctx context.Context) (bool, error) {
	index, err := w.git.run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "index")
	if err != nil {
		return false, err
	}
	if _, err = os.Stat(index); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
