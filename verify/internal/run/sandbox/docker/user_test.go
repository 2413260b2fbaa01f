//go:build unix

package docker

import (
	"context"
	"testing"

	"github.com/moby/moby/client"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

// toolchains has GNU's tools and setpriv.
const toolchains = "proofmark-test/toolchains"

func setUp(t *testing.T, w *workspace, script, want string) {
	t.Helper()
	got, err := w.Run(t.Context(), sandbox.Command{Script: "set -e\n" + script, Privileged: true})
	if err != nil || got.ExitCode != 0 || got.Stdout != want {
		t.Fatalf("got %+v, %v; want %q", got, err, want)
	}
}

func TestOnlySetUpIsRoot(t *testing.T) {
	t.Parallel()
	for _, name := range []string{image, toolchains} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			testneed.Image(t, name)
			w := open(t, connect(t, Config{Image: name, Env: []string{"GOPATH=/go", "CARGO_HOME=/opt/cargo"}}))
			const places = `for place in . /tmp "$TMPDIR" ~/.local ~/.cache /go/pkg /opt/cargo/registry; do `
			const makeFiles = places + `mkdir -p "$place/made"; echo 1 >"$place/made/f"; done; id -u`
			const useFiles = places + `echo 2 >>"$place/made/f"; chmod 600 "$place/made/f"; touch "$place/made/new"; done`
			setUp(t, w, "touch /etc/installed; "+makeFiles, "0\n")
			scenariotest.Must(t, w.Save(t.Context()))
			expect(t, w, `id -u; id -Gn; echo "$USER"; grep -c "^$USER:.*:$HOME:" /etc/passwd; grep -c 'Cap\(Prm\|Eff\|Amb\):.0*$' /proc/self/status
				echo out >/dev/stdout; echo err >/dev/stderr; test ! -w /etc/installed
				echo secret >locked; chmod 0 locked; cat locked 2>&1 | grep -c 'Permission denied'`,
				"61000\nproofmark\nproofmark\n1\n3\nout\n1\n")
			expect(t, w, useFiles+"; rm -rf ~/go", "")

			scenariotest.Must(t, w.Restore(t.Context()))
			scenariotest.Must(t, w.Write(t.Context(), []sandbox.File{{Path: w.Dir() + "/edited/f"}}))
			expect(t, w, "cat made/f ~/.local/made/f; echo 2 >edited/f; touch edited/new ~/go/new ~/go/bin/new; "+useFiles, "1\n1\n")

			setUp(t, w, places+`rm -r "$place/made"; done; `+makeFiles, "0\n")
			expect(t, w, useFiles, "")
		})
	}
}

func TestGitTrustsTheCheckoutForBothUsers(t *testing.T) {
	t.Parallel()
	testneed.Image(t, toolchains)
	w := open(t, connect(t, Config{Image: toolchains}))
	setUp(t, w, "git init -q", "")
	expect(t, w, "git add file; git status --short", "A  file\n")
	setUp(t, w, "git status --short", "A  file\n")
}

func TestTheImagesHomeIsUsableAndNotCopied(t *testing.T) {
	t.Parallel()
	maker := connect(t, Config{Image: image})
	made, err := maker.newWorkspace(t.Context())
	scenariotest.Must(t, err)
	_, err = made.chore(t.Context(), `mkdir -p ~/.cache/tool; cd ~/.cache/tool; echo model >large; touch -d 2020-01-01 large; : >lock; echo key >private; chmod 600 private; chmod 700 ~`)
	scenariotest.Must(t, err)
	custom, err := maker.engine.ContainerCommit(t.Context(), made.container, client.ContainerCommitOptions{})
	scenariotest.Must(t, err)
	t.Cleanup(func() {
		_, err := maker.engine.ImageRemove(context.WithoutCancel(t.Context()), custom.ID, client.ImageRemoveOptions{})
		scenariotest.Must(t, err)
	})
	expect(t, open(t, connect(t, Config{Image: custom.ID})), `cd ~/.cache/tool; cat large private; : >lock; touch new; stat -c %U large`, "model\nkey\nroot\n")
}

func TestGoMayChangeItsVersionUnlessThePolicySaysNo(t *testing.T) {
	t.Parallel()
	testneed.Image(t, toolchains)
	// Go looks on the PATH before it downloads a version.
	const script = `mkdir -p ~/.local/bin; printf '#!/bin/sh\necho newer\n' >~/.local/bin/go1.99.0; chmod +x ~/.local/bin/*
		printf 'module m\ngo 1.99.0\n' >go.mod; GOPROXY=off go list 2>&1 | grep -o 'newer\|requires go'`
	expect(t, open(t, connect(t, Config{Image: toolchains})), script, "newer\n")
	expect(t, open(t, connect(t, Config{Image: toolchains, Env: []string{"GOTOOLCHAIN=local"}})), script, "requires go\n")
}
