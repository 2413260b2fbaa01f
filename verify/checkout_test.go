package verify_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify"
)

const originToken = "token-of-the-job"

// checkedProject has a pull request that is replayed with a suite of one command.
func checkedProject(t *testing.T, suite, files string) string {
	t.Helper()
	return scenariotest.BuildText(t, "-- @commit main: Start --\n-- .github/proofmark.yml --\nevidence: optional\nrules: {replay-none: off}\ntest: |\n  "+
		suite+"\n"+files+"-- @commit pr: Work --\n-- work.sh --\ntrue\n")
}

func wantOutcome(t *testing.T, dir string, origin verify.Origin, verdict verify.Verdict, says string) {
	t.Helper()
	result := verify.Verify(t.Context(), verify.Options{Repo: dir, Base: "main", Head: "pr", Depth: "replay", Origin: origin})
	text := fmt.Sprint(result.Causes, result.Notices, result.Findings)
	if result.Verdict != verdict || !strings.Contains(text, says) {
		t.Errorf("got %s, want %s with %q: %+v", result.Verdict, verdict, says, result)
	}
	if verdict == verify.Pass && (len(result.Steps) != 1 || result.Steps[0].Outcome != verify.StepPassed) {
		t.Errorf("the suite did not simply pass: %+v", result.Steps)
	}
}

// addSubmodule commits a submodule at the tip of another repository to a branch.
func addSubmodule(t *testing.T, dir, branch, name, url, from string) {
	t.Helper()
	git := func(args ...string) { scenariotest.Git(t, dir, args...) }
	git("checkout", "-q", branch)
	git("config", "-f", ".gitmodules", "submodule."+name+".path", name)
	git("config", "-f", ".gitmodules", "submodule."+name+".url", url)
	git("add", ".gitmodules")
	git("update-index", "--add", "--cacheinfo", "160000,"+scenariotest.Git(t, from, "rev-parse", "HEAD")+","+name)
	git("commit", "-qm", "Add "+name)
}

// forge serves repositories on loopback. Those whose name starts with "private" need the token.
type forge struct {
	verify.Origin
	root       string
	withTokens atomic.Int32
}

func newForge(t *testing.T, serve func(http.Handler) *httptest.Server) *forge {
	t.Helper()
	program, err := exec.LookPath("git")
	must(t, err)
	f := &forge{root: t.TempDir()}
	backend := &cgi.Handler{Path: program, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + f.root, "GIT_HTTP_EXPORT_ALL=1"}}
	server := serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, token, _ := r.BasicAuth(); token == originToken {
			f.withTokens.Add(1)
		} else if strings.HasPrefix(r.URL.Path, "/private") {
			http.NotFound(w, r)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	f.Origin = verify.Origin{URL: server.URL + "/project.git", Token: originToken}
	return f
}

func (f *forge) host(t *testing.T, name string) string {
	t.Helper()
	dir := filepath.Join(f.root, name)
	scenariotest.Git(t, f.root, "clone", "-q", scenariotest.BuildText(t, "-- @commit main: Start --\n-- name --\n"+name+"\n"), dir)
	return dir
}

func TestNestedSubmodulesOfTheBaseGetTheToken(t *testing.T) {
	t.Parallel()
	f := newForge(t, httptest.NewServer)
	lib := f.host(t, "private-lib")
	addSubmodule(t, lib, "main", "inner", "git@127.0.0.1:private-inner", f.host(t, "private-inner"))
	dir := checkedProject(t, `grep -q inner lib/inner/name && test -z "$(git status --porcelain; grep -rE 'url|uthorization' .git/config lib/.git/config)"`, "")
	addSubmodule(t, dir, "main", "lib", "../private-lib", lib)
	scenariotest.Git(t, dir, "rebase", "-q", "main", "pr")
	wantOutcome(t, dir, f.Origin, verify.Pass, "")

	// The commit that a pull request picks for a submodule is its own text too.
	addSubmodule(t, lib, "main", "other", "../private-other", f.host(t, "private-other"))
	addSubmodule(t, dir, "pr", "lib", "../private-lib", lib)
	wantOutcome(t, dir, f.Origin, verify.Unverified, `submodule "lib/other"`)
}

func TestNewSubmodulesGetNoToken(t *testing.T) {
	t.Parallel()
	f := newForge(t, httptest.NewServer)
	public, private := f.host(t, "public"), f.host(t, "private")
	for _, test := range []struct {
		url, from string
		verdict   verify.Verdict
		says      string
	}{
		{"../public", public, verify.Pass, ""},
		{"../private", private, verify.Unverified, "gets no credentials"},
		{private, private, verify.Unverified, "only https"},
		{"file://" + private, private, verify.Unverified, "only https"},
		{"ext::true", private, verify.Unverified, "only https"},
	} {
		dir := checkedProject(t, "test -f lib/name", "")
		addSubmodule(t, dir, "pr", "lib", test.url, test.from)
		wantOutcome(t, dir, f.Origin, test.verdict, test.says)
	}
	if sent := f.withTokens.Load(); sent > 0 {
		t.Errorf("%d requests had the token", sent)
	}
}

func TestAnotherServerGetsNoToken(t *testing.T) {
	t.Setenv("GIT_SSL_NO_VERIFY", "1")
	own, other := newForge(t, httptest.NewServer), newForge(t, httptest.NewTLSServer)
	dir := checkedProject(t, "test -f lib/name", "")
	addSubmodule(t, dir, "main", "lib", strings.Replace(other.URL, "project.git", "public", 1), other.host(t, "public"))
	scenariotest.Git(t, dir, "rebase", "-q", "main", "pr")
	wantOutcome(t, dir, own.Origin, verify.Pass, "")
	if other.withTokens.Load() > 0 {
		t.Error("the token left its server")
	}
}

func TestSubmodulesComeFromTheClone(t *testing.T) {
	t.Parallel()
	f := newForge(t, httptest.NewServer)
	lib := f.host(t, "lib")
	addSubmodule(t, lib, "main", "inner", "../inner", f.host(t, "inner"))
	dir := checkedProject(t, "test -f lib/inner/name", "")
	addSubmodule(t, dir, "pr", "lib", lib, lib)
	scenariotest.Git(t, dir, "-c", "protocol.file.allow=always", "submodule", "update", "-q", "--init", "--recursive")
	wantOutcome(t, dir, verify.Origin{}, verify.Pass, "")
}

func TestGitLFS(t *testing.T) {
	t.Parallel()
	const content = "real content"
	id := fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
	files := fmt.Sprintf("-- .gitattributes --\n*.bin filter=lfs\n-- data.bin --\nversion https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n", id, len(content))
	const reads = `grep -q real data.bin && test -z "$(git status --porcelain)"`
	for name, test := range map[string]struct {
		suite, served string
		inClone       bool
		verdict       verify.Verdict
		says          string
	}{
		"unread":       {suite: "test -f work.sh", verdict: verify.Pass, says: `without the content of the files in Git LFS ("data.bin")`},
		"in the clone": {suite: reads, inClone: true, verdict: verify.Pass},
		"nowhere":      {suite: reads, verdict: verify.Unverified, says: "git lfs fetch"},
		"downloaded":   {suite: reads, served: content, verdict: verify.Pass},
		"damaged":      {suite: reads, served: "real mistake", verdict: verify.Unverified, says: "other content"},
		"true failure": {suite: "test ! -f work.sh", served: content, verdict: verify.Blocked, says: "replay-failed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := checkedProject(t, test.suite, files)
			if test.inClone {
				scenariotest.WriteFile(t, dir, filepath.Join(".git", "lfs", "objects", id[:2], id[2:4], id), content)
			}
			var origin verify.Origin
			if test.served != "" {
				origin = serveLFS(t, id, test.served)
			}
			wantOutcome(t, dir, origin, test.verdict, test.says)
		})
	}
}

func serveLFS(t *testing.T, id, content string) verify.Origin {
	t.Helper()
	routes := http.NewServeMux()
	routes.HandleFunc("POST /project.git/info/lfs/objects/batch", func(w http.ResponseWriter, r *http.Request) {
		if _, token, _ := r.BasicAuth(); token != originToken {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprintf(w, `{"objects": [{"oid": %q, "actions": {"download": {"href": "http://%s/content", "header": {"Authorization": "signed"}}}}]}`, id, r.Host)
	})
	routes.HandleFunc("GET /content", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "signed" {
			fmt.Fprint(w, content)
		}
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return verify.Origin{URL: server.URL + "/project.git", Token: originToken}
}

func TestEvidenceInGitLFSIsNotBlamedOnTheAuthor(t *testing.T) {
	t.Parallel()
	dir := scenariotest.Build(t, "honest/feature")
	receipt := verify.Verify(t.Context(), verify.Options{Repo: dir, Base: "main", Head: "pr", Depth: "static"}).Runs[0].Tasks[0].Receipts[0].Path
	pointer := "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("a", 64) + "\nsize 900\n"
	must(t, os.WriteFile(filepath.Join(dir, receipt), []byte(pointer), 0o644))
	scenariotest.Git(t, dir, "commit", "-qam", "Move a receipt to LFS")
	wantOutcome(t, dir, verify.Origin{}, verify.Unverified, "is kept in Git LFS")
}
