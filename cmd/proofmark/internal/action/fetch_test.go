package action

import (
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/proofmark/proofmark/internal/fakegithub"
	"github.com/proofmark/proofmark/report/github"
)

// history makes a repository from words: "name" commits, "@branch" switches, "+branch" merges as "merge".
func history(t *testing.T, words string) string {
	t.Helper()
	dir := t.TempDir()
	git(t, dir, "init", "--initial-branch=main")
	branches := []string{"main"}
	for word := range strings.FieldsSeq(words) {
		switch branch := word[1:]; {
		case word[0] == '+':
			git(t, dir, "merge", "--no-ff", "-m", "merge", branch)
		case word[0] != '@':
			git(t, dir, "commit", "--allow-empty", "-m", word)
		case slices.Contains(branches, branch):
			git(t, dir, "switch", branch)
		default:
			branches = append(branches, branch)
			git(t, dir, "switch", "-c", branch)
		}
	}
	return dir
}

func fetchPull(t *testing.T, origin string, faults ...fakegithub.Fault) (dir string, got fetched) {
	t.Helper()
	server := fakegithub.New(t, origin)
	for _, fault := range faults {
		server.Inject(fault)
	}
	client, err := github.NewClient(server.APIURL, fakegithub.WriteToken)
	must(t, err)
	s := step{client: client, job: github.NewJob(func(string) string { return "" }, io.Discard), settings: settings{
		token: fakegithub.WriteToken, serverURL: server.URL, owner: fakegithub.Owner, repo: fakegithub.Name,
	}}
	dir = t.TempDir()
	patience := github.PatienceOf(t.Context())
	patience.Pause = time.Millisecond
	if got, err = s.fetch(github.WithPatience(t.Context(), patience), dir, "main", server.Tip("pr")); err != nil {
		t.Fatal(err)
	}
	return dir, got
}

func sortedSubjects(t *testing.T, dir string, commits []string) string {
	t.Helper()
	subjects := strings.Fields(git(t, dir, append([]string{"log", "--no-walk", "--format=%s"}, commits...)...))
	slices.Sort(subjects)
	return strings.Join(subjects, " ")
}

func TestFetchBringsTheChangeAndNoOtherHistory(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("p ", 105)
	for name, c := range map[string]struct{ history, commits, boundary string }{
		"on the tip":         {"m1 m2 m3 @pr p1 p2", "m3 p1 p2", "m3"},
		"behind the base":    {"m1 m2 @pr p1 @main m3 m4 m5", "m2 m5 p1", "m2 m5"},
		"base merged twice":  {"m1 m2 @pr p1 @main m3 m4 @pr +main p2 @main m5 m6 @pr +main @main m7 m8", "m2 m4 m6 m8 merge merge p1 p2", "m2 m4 m6 m8"},
		"side branch merged": {"m1 m2 @side s1 @main m3 m4 @pr p1 +side", "m2 m4 merge p1 s1", "m2 m4"},
		"already merged":     {"m1 m2 @pr @main m3 m4", "m2 m4", "m2 m4"},
		"more than one page": {"m1 m2 @pr " + long, "m2 " + strings.TrimSpace(long), "m2"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			origin := history(t, c.history)
			dir, got := fetchPull(t, origin)
			if want := (fetched{base: git(t, origin, "rev-parse", "main"), mergeBase: git(t, origin, "merge-base", "main", "pr")}); got.base != want.base || got.mergeBase != want.mergeBase {
				t.Errorf("got %+v, want %+v", got, want)
			}

			var commits []string
			for line := range strings.Lines(git(t, dir, "cat-file", "--batch-all-objects", "--batch-check")) {
				if fields := strings.Fields(line); fields[1] == "commit" {
					commits = append(commits, fields[0])
				}
			}
			if subjects := sortedSubjects(t, dir, commits); subjects != c.commits {
				t.Errorf("fetched %q, want %q", subjects, c.commits)
			}
			shallow, err := os.ReadFile(filepath.Join(dir, "shallow"))
			must(t, err)
			if subjects := sortedSubjects(t, dir, strings.Fields(string(shallow))); subjects != c.boundary {
				t.Errorf("the history ends at %q, want %q", subjects, c.boundary)
			}
		})
	}
}

func TestGitComparesWhenGitHubGivesUp(t *testing.T) {
	t.Parallel()
	origin := history(t, "m1 m2 @pr p1 @main m3 m4 @pr +main p2 @main m5")
	_, want := fetchPull(t, origin)
	for _, fault := range []fakegithub.Fault{{Status: http.StatusInternalServerError}, {Status: http.StatusUnprocessableEntity}, {Breakage: fakegithub.Drop}} {
		fault.Method, fault.Path, fault.Times = http.MethodGet, "/compare/", 100
		dir, got := fetchPull(t, origin, fault)
		if got.mergeBase != want.mergeBase || len(got.own) != 3 || !slices.Equal(boundary(got.mergeBase, got.own), boundary(want.mergeBase, want.own)) {
			t.Errorf("%+v: got %+v, want %+v", fault, got, want)
		}
		git(t, dir, "fsck")
	}
}

func TestATagCannotStandInForTheBase(t *testing.T) {
	t.Parallel()
	origin := history(t, "m1 @pr p1")
	git(t, origin, "tag", "main", "pr")
	if _, got := fetchPull(t, origin); got.base != git(t, origin, "rev-parse", "refs/heads/main") {
		t.Errorf("the base is %s, which is not the branch", got.base)
	}
}

func TestFetchWritesTheTokenNowhere(t *testing.T) {
	t.Parallel()
	dir, _ := fetchPull(t, history(t, "m1 @pr p1"))
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		if text := string(data); strings.Contains(text, fakegithub.WriteToken) || strings.Contains(text, basicCredential(fakegithub.WriteToken)) {
			t.Errorf("%s holds the token", path)
		}
		return err
	})
	must(t, err)
}
