package change_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify/internal/change"
)

var git, must = scenariotest.Git, scenariotest.Must

const history = `
-- @commit main: Start --
-- kept.txt --
one
two
three
-- moved.txt --
a long enough
text to be
known again
-- gone.txt --
gone
-- run.sh --
true
-- becomes-link --
plain
-- .gitattributes --
tests export-ignore
-- @commit pr: Edit --
-- @edit kept.txt --
two
=>
++ 2
-- @delete moved.txt --
-- dir/새 이름.txt --
a long enough
text to be
known again
-- @commit main: Move on --
-- other.txt --
other
-- @merge main --
-- @commit pr: Odd things --
-- @delete gone.txt --
-- @exec run.sh --
true
-- @link becomes-link --
kept.txt
-- tests/tab	name --
tabbed
-- @commit main: Move on again --
-- later.txt --
later
`

func read(t *testing.T, dir string, span change.Range) (*change.Change, error) {
	t.Helper()
	repo, err := change.Open(t.Context(), dir)
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() { repo.Close() })
	return repo.Change(t.Context(), span)
}

func mustRead(t *testing.T, dir string, span change.Range) *change.Change {
	t.Helper()
	c, err := read(t, dir, span)
	must(t, err)
	return c
}

var mainToPR = change.Range{Base: "main", Head: "pr"}

func describe(files []change.File) string {
	var text strings.Builder
	for _, f := range files {
		fmt.Fprintf(&text, "%s %s>%s -%v +%v\n", f.Status, f.OldPath, f.Path, f.Removed, f.Added)
	}
	return text.String()
}

const wholeChange = `modified becomes-link>becomes-link -[{1 plain}] +[{1 kept.txt}]
renamed moved.txt>dir/새 이름.txt -[] +[]
deleted gone.txt>gone.txt -[{1 gone}] +[]
modified kept.txt>kept.txt -[{2 two}] +[{2 ++ 2}]
modified run.sh>run.sh -[] +[]
added >tests/tab	name -[] +[{1 tabbed}]
`

func TestEveryKindOfCloneGivesTheSameChange(t *testing.T) {
	t.Parallel()
	origin := scenariotest.BuildText(t, history)
	git(t, origin, "config", "uploadpack.allowFilter", "true")
	clone := func(args ...string) string {
		dir := t.TempDir()
		git(t, dir, slices.Concat([]string{"clone", "-q"}, args, []string{"."})...)
		git(t, dir, "branch", "pr", "origin/pr")
		return dir
	}
	linked := filepath.Join(t.TempDir(), "linked")
	git(t, origin, "worktree", "add", "-q", "--detach", linked)
	must(t, os.WriteFile(filepath.Join(linked, ".gitattributes"), []byte("* -diff\n"), 0o644))
	for name, dir := range map[string]string{
		"plain":                         origin,
		"linked, with uncommitted work": linked,
		"sparse":                        clone("--sparse", origin),
		"borrowing":                     clone("--shared", origin),
		"partial":                       clone("--filter=blob:none", "--no-checkout", "file://"+origin),
	} {
		c := mustRead(t, dir, mainToPR)
		if got := describe(c.Files); got != wholeChange {
			t.Errorf("%s: got\n%swant\n%s", name, got, wholeChange)
		}
		if data, err := c.Base.Read("later.txt"); string(data) != "later\n" {
			t.Errorf("%s: read %q, %v", name, data, err)
		}
		if err := c.Checkouts(c.Base, change.Origin{}).Write(t.Context(), c.Head.Commit, t.TempDir()); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestCommitsAndEarlierStates(t *testing.T) {
	t.Parallel()
	c := mustRead(t, scenariotest.BuildText(t, history), mainToPR)
	var got []string
	for _, commit := range c.Commits {
		got = append(got, fmt.Sprint(strings.TrimSpace(commit.Message), commit.Paths))
	}
	want := []string{"Edit[dir/새 이름.txt kept.txt moved.txt]", "Merge main[]", "Odd things[becomes-link gone.txt run.sh tests/tab\tname]"}
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
	for _, commit := range c.Commits[:2] {
		earlier, err := c.Until(t.Context(), commit.ID)
		if err != nil || len(earlier.Files) != 2 {
			t.Errorf("until %q: %v\n%s", commit.Message, err, describe(earlier.Files))
		}
	}
}

func TestTreeLookUps(t *testing.T) {
	t.Parallel()
	head := mustRead(t, scenariotest.BuildText(t, history), mainToPR).Head
	for path, want := range map[string]error{"gone.txt": fs.ErrNotExist, "kept.txt/x": fs.ErrNotExist, "becomes-link": change.ErrNotFile, "dir": change.ErrNotFile} {
		if _, err := head.Read(path); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
	if all, err := head.List(""); len(all) != 7 {
		t.Errorf("listed %v, %v", all, err)
	}
	matches, err := head.Grep(t.Context(), []string{"known", "absent"})
	if got := fmt.Sprint(matches); got != "[{dir/새 이름.txt {3 known again}}]" {
		t.Errorf("found %s, %v", got, err)
	}
}

func TestCheckoutIsExactAndSelfContained(t *testing.T) {
	t.Parallel()
	c := mustRead(t, scenariotest.BuildText(t, history), mainToPR)
	dir := t.TempDir()
	must(t, c.Checkouts(c.Base, change.Origin{}).Write(t.Context(), c.Head.Commit, dir))
	git(t, dir, "fsck", "--no-dangling")
	for args, want := range map[string]string{
		"status --porcelain": "", "remote": "", "rev-parse HEAD": c.Head.Commit, "diff --name-only main...HEAD -- kept.txt other.txt": "kept.txt",
	} {
		if got := git(t, dir, strings.Fields(args)...); got != want {
			t.Errorf("git %s: got %q, want %q", args, got, want)
		}
	}
}

func TestBadInputIsNamed(t *testing.T) {
	t.Parallel()
	origin := scenariotest.BuildText(t, history)
	shallow := t.TempDir()
	git(t, shallow, "clone", "-q", "--depth=1", "--no-single-branch", "file://"+origin, ".")
	damaged := scenariotest.BuildText(t, history)
	lost := git(t, damaged, "rev-parse", "pr:dir")
	must(t, os.Remove(filepath.Join(damaged, ".git", "objects", lost[:2], lost[2:])))
	for _, test := range []struct{ dir, head, want string }{
		{t.TempDir(), "pr", "not a git repository"},
		{filepath.Join(origin, "absent"), "pr", "no such file"},
		{origin, "--all", `no commit "--all"`},
		{shallow, "origin/pr", "git fetch --unshallow"},
		{damaged, "pr", lost},
	} {
		if _, err := read(t, test.dir, change.Range{Base: "main", Head: test.head}); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}
