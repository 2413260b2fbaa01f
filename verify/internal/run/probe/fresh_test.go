package probe_test

import (
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/run/probe"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox/host"
)

const buildsItsProgram = `
-- go.mod --
module example.com/m
-- main.go --
package main

func main() {}
-- cli/a_test.go --
package cli

import (
	"os/exec"
	"testing"
)

func TestRuns(t *testing.T) {
	if err := exec.Command("go", "run", "..").Run(); err != nil {
		t.Fatal(err)
	}
}
`

func TestGoNeverAnswersFromItsCache(t *testing.T) {
	t.Parallel()
	goPath, err := exec.LookPath("go")
	if err != nil {
		t.Fatal(err)
	}
	ws := open(t, host.New(host.Config{Tools: all.Languages.Tools()}), txtar.Parse([]byte(buildsItsProgram)))
	// By its full path, go passes the shim by, and nothing else keeps it from its cache.
	for _, program := range []string{"go", "'" + goPath + "'"} {
		for want, body := range []string{"", "panic(1)"} {
			script := "echo 'package main; func main() {" + body + "}' >main.go; " + program + " test ./cli"
			outcome, _, err := probe.Run(t.Context(), all.Languages, ws, sandbox.Command{Script: script, Timeout: 3 * time.Minute})
			if err != nil || outcome.ExitCode != want {
				t.Errorf("%s: got %+v, %v; want exit %d", script, outcome, err, want)
			}
		}
	}
}

// editable is a user's work tree with its virtual environment inside, and a library of theirs beside it. The finder
// stands for the one that setuptools installs.
const editable = `
-- prepare.sh --
set -e
for tree in shop library; do
	git -C $tree init -q
	git -C $tree add .
	git -C $tree -c user.name=maintainer -c user.email=maintainer@example.com commit -qm $tree
done
python3 -m venv --without-pip shop/.venv
site=$(echo shop/.venv/lib/python*/site-packages)
cp __editable___shop_finder.py "$site"
echo 'WHERE = "installed"' >"$site/dependency.py"
printf '%s\n' "$PWD/shop/src" "$PWD/library/src" "import __editable___shop_finder as f; f.install('$PWD/shop/flat')" >"$site/shop.pth"
-- __editable___shop_finder.py --
import sys
from importlib.machinery import PathFinder
class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None): return PathFinder.find_spec(name.split(".")[-1], [cls.folder])
def install(folder):
    Finder.folder = folder
    sys.meta_path.append(Finder)
-- library/src/library.py --
WHERE = "library"
-- shop/src/by_path.py --
WHERE = "work tree"
-- shop/src/gone_by_path.py --
-- shop/flat/by_finder/__init__.py --
WHERE = "work tree"
-- shop/flat/gone_by_finder.py --
-- shop/show.py --
import by_path, by_finder, library, dependency
from importlib.util import find_spec
print(by_path.WHERE, by_finder.WHERE, library.WHERE, dependency.WHERE, bool(find_spec("gone_by_path")), bool(find_spec("gone_by_finder")))
-- shop/test_child.py --
import os, unittest
class Child(unittest.TestCase):
    def test_shows(self): os.system("python3 show.py")
`

func TestAnEditableInstallLeadsToTheCheckout(t *testing.T) {
	t.Parallel()
	testneed.Programs(t, "python3")
	run := func(ws sandbox.Workspace, script string) string {
		outcome, err := ws.Run(t.Context(), sandbox.Command{Script: script, Timeout: time.Minute})
		if err != nil || outcome.ExitCode != 0 {
			t.Fatalf("%s: %+v, %v", script, outcome, err)
		}
		return strings.TrimSpace(outcome.Stdout)
	}
	user := open(t, host.New(host.Config{Tools: all.Languages.Tools()}), txtar.Parse([]byte(editable)))
	path := run(user, `sh prepare.sh && echo "$PWD/shop/.venv/bin:$PATH"`)
	ws := open(t, host.New(host.Config{Tools: all.Languages.Tools(), Env: []string{"PATH=" + path, "WORK_TREE=" + user.Dir() + "/shop"}}), &txtar.Archive{})
	run(ws, `git clone -q "$WORK_TREE" . && rm */gone_* && echo 'WHERE = "checkout"' | tee src/by_path.py >flat/by_finder/__init__.py`)

	if got, want := run(ws, "python3 show.py"), "work tree work tree library installed True True"; got != want {
		t.Fatalf("without the hook got %q, want %q", got, want)
	}
	for _, script := range []string{"PYTHONPATH=other python3 show.py", "cd flat/by_finder && python ../../show.py", "python3 -m unittest test_child"} {
		outcome, _, err := probe.Run(t.Context(), all.Languages, ws, sandbox.Command{Script: script, Timeout: time.Minute})
		if want := "checkout checkout library installed False False\n"; err != nil || outcome.Stdout != want {
			t.Errorf("%s: got %+v, %v; want %q", script, outcome, err, want)
		}
	}
}
