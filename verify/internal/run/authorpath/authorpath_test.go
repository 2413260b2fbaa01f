//go:build unix

package authorpath

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

func shop(t *testing.T) *change.Tree {
	t.Helper()
	files := map[string]string{}
	for name := range strings.FieldsSeq("README.md cli.py config.yml tests/a.py web/package.json web/tests/b.js store/__init__.py " +
		"bin/env js/app.js users/list.py .claude/settings.json") {
		files[name] = ""
	}
	repo, err := change.Open(t.Context(), scenariotest.Import(t, files))
	scenariotest.Must(t, err)
	t.Cleanup(func() { _ = repo.Close() })
	head, err := repo.Resolve(t.Context(), scenario.Base)
	scenariotest.Must(t, err)
	return head
}

// inSandbox counts the elements of a path that a plain Linux image has.
func inSandbox(text string) int {
	p := split(text)
	for n := len(p); n > 1; n-- {
		if slices.Contains(strings.Fields("/tmp /usr /usr/bin /usr/bin/env /usr/local /dev /dev/null /etc /home /opt /srv"), p.start(n)) {
			return n
		}
	}
	return 1
}

// learn returns the first command as it will run, with /C for the checkout, or else why it will not.
func learn(t *testing.T, m *Map, commands ...string) string {
	t.Helper()
	var scripts []shell.Script
	var paths []shell.Path
	for _, command := range commands {
		script, err := shell.Parse(command)
		scenariotest.Must(t, err)
		scripts, paths = append(scripts, script), append(paths, script.Paths()...)
	}
	m.Learn(paths, nil, inSandbox)
	if m.Refusal(scripts[0]) != nil {
		return "refused"
	}
	script, err := m.Redirect(scripts[0], "/C", true)
	scenariotest.Must(t, err)
	watched, _ := script.Watched("", nil)
	return watched
}

// watched is a command as it runs when no path is changed.
func watched(t *testing.T, command string) string {
	t.Helper()
	script, err := shell.Parse(command)
	if err != nil || command == "refused" {
		return command
	}
	text, _ := script.Watched("", nil)
	return text
}

func noClone(string) bool { return false }

func TestPathsOfAnotherMachine(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	head := shop(t)
	for command, want := range map[string]string{
		"cd /Users/x/proj && go test ./...":                        "cd /C && go test ./...",
		"cd /gone/path; rm -rf data":                               "cd /C; rm -rf data",
		"cd ~/proj/web && npm test":                                "cd /C/web && npm test",
		`cd "$HOME/my proj" && pytest`:                             `cd "/C" && pytest`,
		`cd "${HOME}"/proj/web/tests`:                              `cd "/C"/web/tests`,
		`cd /home/$USER/my\ proj/`:                                 `cd /C/`,
		`cd "C:\Users\x\proj\web" && npm test`:                     `cd "/C/web" && npm test`,
		"git -C /home/x/proj status":                               "git -C /C status",
		"pytest /home/x/proj/tests/a.py::T":                        "pytest /C/tests/a.py::T",
		"pytest /workspace/proj/tests/a.py":                        "pytest /C/tests/a.py",
		"wc -l /home/x/proj/tests/*.py":                            "wc -l /C/tests/*.py",
		"npm --prefix=/Users/x/proj/web test":                      "npm --prefix=/C/web test",
		`ROOT=/Users/x/proj; cd "$ROOT"`:                           `ROOT=/C; cd "$ROOT"`,
		"bash -c 'cd /Users/x/proj && ls'":                         "bash -c 'cd /C && ls'",
		`node -e "require('/Users/x/proj/js/app.js')"`:             `node -e "require('/C/js/app.js')"`,
		"cd /Users/x/proj && ls /Users/x/proj/out /Users/x/proj2":  "cd /C && ls /C/out /Users/x/proj2",
		"cd /Users/x/shop/.worktrees/topic/web":                    "cd /C/web",
		"cd /Users/x/shop/.claude/worktrees/topic && make":         "cd /C && make",
		"cd /Users/x/shop/build && make":                           "cd /C/build && make",
		"test -f /Users/x/shop/absent/README.md":                   "test -f /C/absent/README.md",
		"cd /Users/x/code/store && pytest":                         "cd /C && pytest",
		"cd /Users/x/code/web && python3 cli.py":                   "cd /C && python3 cli.py",
		"cd /tmp/gone/clone && python3 cli.py":                     "cd /C && python3 cli.py",
		"/usr/bin/env ls /tmp/x /tmp/tests/a.py >/dev/null":        "",
		"/usr/local/go/bin/go test ./...":                          "",
		"cd /tmp/x && cat README.md":                               "",
		"cd /tmp/shop && make":                                     "cd /C && make",
		"cd /usr/local && ls":                                      "",
		"mkdir -p /tmp/a/b && cd /tmp/a/b && cat README.md":        "",
		"mkdir ~/demo && cd ~/demo":                                "",
		"./app init && cd ~/.config/app && cat config.yml":         "",
		"cat ~/.config/shop/config.yml /etc/shop/config.yml":       "",
		"go build -o ~/bin/shop && ~/bin/shop":                     "",
		"./app /api/v1/users && grep /static/js/app.js index.html": "",
		"curl http://localhost/static/js/app.js":                   "",
		"test -d /Users/x/proj/absent":                             "",
		"ls $OUT/home/x/proj/tests/a.py":                           "",
	} {
		if want == "" {
			want = command
		}
		m := &Map{Languages: all.Languages, Machine: Machine{IsClone: noClone}, Head: head, Names: []string{"shop"}}
		if got := learn(t, m, command); got != watched(t, want) {
			t.Errorf("%s\nruns as …%s\nwant %s", command, got[max(0, len(got)-len(command)-40):], want)
		}
	}
}

func TestPathsOfThisMachine(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	for _, name := range []string{"code/mine/.git/HEAD", "code/mine/web/a", "code/mine/.worktrees/b/.git", "code/other/data", "big/a"} {
		scenariotest.WriteFile(t, home, name, "")
	}
	mine := filepath.Join(home, "code", "mine")
	for link, target := range map[string]string{"link": mine, "deep": mine + "/web", "code/mine/data": home + "/big"} {
		scenariotest.Must(t, os.Symlink(target, filepath.Join(home, link)))
	}
	head := shop(t)
	for command, want := range map[string]string{
		"cd H/code/mine && rm -rf data":     "cd /C && rm -rf data",
		"rm -rf H/link/data/a ~/deep/new":   "rm -rf /C/data/a /C/web/new",
		"cd H/code/mine/.worktrees/b/web":   "cd /C/web",
		"cd H/code/mine/.worktrees/gone":    "cd /C",
		"PYTHONPATH=/usr:H/link:H/deep ./a": "PYTHONPATH=/usr:/C:/C/web ./a",
		"cat <<E\nopen('H/link/a')\nE":      "cat <<E\nopen('/C/a')\nE",
		"! grep -r H/code/mine H/link":      "! grep -r H/code/mine /C",
		"cd H/code/other && rm -rf data":    "refused",
		"cd ~/code/other && rm -rf data":    "refused",
		"cd H/code && rm -rf mine":          "refused",

		"cd " + os.TempDir() + " && rm -rf ." + strings.TrimPrefix(mine, os.TempDir()): "refused",
		"cd " + os.TempDir() + " && rm -rf scratch":                                    "cd " + os.TempDir() + " && rm -rf scratch",
	} {
		m := &Map{Languages: all.Languages, Machine: Machine{WorkTrees: []string{mine, mine + "/.worktrees/b"}, IsClone: noClone, Shared: true}, Head: head}
		command, want = strings.ReplaceAll(command, "H/", home+"/"), strings.ReplaceAll(want, "H/", home+"/")
		if got := learn(t, m, command); got != watched(t, want) {
			t.Errorf("%s\nruns as …%s\nwant %s", command, got[max(0, len(got)-len(command)-40):], want)
		}
	}
}

func TestAPlanCannotRedirectThePolicy(t *testing.T) {
	m := &Map{Languages: all.Languages, Machine: Machine{IsClone: noClone}, Head: shop(t)}
	learn(t, m, "cd /opt/trusted && ls")
	use := shell.Path{Text: "/opt/trusted/check.sh"}
	_, forPlan := m.Root(use, true)
	if _, forPolicy := m.Root(use, false); !forPlan || forPolicy {
		t.Errorf("redirected for the plan: %t, for the policy: %t", forPlan, forPolicy)
	}
}

func TestTheCheckoutIsQuoted(t *testing.T) {
	const checkout = `/a b/$(echo c)'"*`
	m := &Map{Languages: all.Languages, Machine: Machine{IsClone: noClone}, Head: shop(t)}
	learn(t, m, "cd ~/proj")
	script, err := shell.Parse(`printf '%s\n' ~/proj/a "$HOME/proj/a" '~/proj'/a`)
	scenariotest.Must(t, err)
	script, err = m.Redirect(script, checkout, true)
	scenariotest.Must(t, err)
	text, _ := script.Watched("", nil)
	if out, err := exec.Command("sh", "-c", text).Output(); err != nil || string(out) != strings.Repeat(checkout+"/a\n", 3) {
		t.Errorf("got %q, %v", out, err)
	}
	script, err = shell.Parse(`sh -c 'rm -r ~/proj/a'`)
	scenariotest.Must(t, err)
	if _, err := m.Redirect(script, checkout, true); err == nil {
		t.Error("a path that needs quotes went into another shell's text")
	}
}
