package docker

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

const (
	choreTimeout = 10 * time.Minute
	choreOutput  = 512 << 20
)

// chooseHome keeps the image's home if it is usable, since toolchains are often installed there.
const chooseHome = `[ "$HOME" != / ] && [ -w "$HOME" ] || export HOME=` + top + "/" + sandbox.HomeFolder + "\n"

// stepProgram runs a command.
const stepProgram = chooseHome + `%scd %s || exit 125
shell=$(command -v bash || echo /bin/sh)
printf %%s %s | env %s %s -c %s`

// readGauges prints the workspace's and the image's file system, then the kills in the container's own cgroup, of
// version 2 or 1.
const readGauges = `stat -f -c '%S %b %f %a %c %d' ` + top + ` /
for file in /sys/fs/cgroup/memory.events /sys/fs/cgroup/memory/memory.oom_control; do
  [ ! -r $file ] || while read -r name count; do [ "$name" != oom_kill ] || echo "$count"; done <$file
done`

func (w *workspace) Run(ctx context.Context, command sandbox.Command) (sandbox.Outcome, error) {
	if err := w.start(ctx); err != nil {
		return sandbox.Outcome{}, err
	}
	defer w.clock.CommandEnded()
	if command.Privileged {
		w.handedOver = false
	} else if err := w.handOver(ctx); err != nil {
		return sandbox.Outcome{}, err
	}
	opening, shell, root := w.box.keepInstalls, `"$shell"`, w.box.isRoot()
	env := []string{"CI=true", "TMPDIR=" + path.Join(top, tempFolder)}
	if !command.Privileged && w.asUser != "" {
		opening, shell, root = opening+shareOutput, w.asUser, false
		env = append(env, "USER="+userName, "LOGNAME="+userName)
	}
	env = slices.Concat(env, w.box.env, command.Env)
	capture, began := sandbox.NewCapture(), time.Now()
	code, err := w.execute(ctx, script{
		text:   fmt.Sprintf(stepProgram, opening, quote(w.Dir()), quote(command.Script), quote(env...), shell, quote(sandbox.Launcher)),
		stdout: capture.Stdout, stderr: capture.Stderr, linger: sandbox.Linger, expiry: command.Expiry(),
	})
	outcome := sandbox.Outcome{ExitCode: code, TimedOut: errors.Is(err, errTimedOut), Duration: time.Since(began)}
	if err != nil && !outcome.TimedOut {
		return sandbox.Outcome{}, fmt.Errorf("running a command in the container: %w", err)
	}
	strain := w.gauge(ctx, root)
	if strain.killed {
		fmt.Fprintf(capture.Stderr, "\n[a process was killed at the memory limit of %d MiB]\n", w.box.memory>>20)
	}
	return sandbox.CheckRoom(capture.Finish(outcome), strain.room, strain.roomOutside)
}

// strain is what a command has done to the container's memory and disks, as far as the kernel tells.
type strain struct {
	killed            bool
	room, roomOutside uint64
}

// gauge counts the room that is reserved for root if the command ran as root.
func (w *workspace) gauge(ctx context.Context, root bool) strain {
	var volumes [2]sandbox.Volume
	before := w.oomKills
	if w.shell != nil {
		printed, _ := w.chore(ctx, readGauges) // What is not printed stays unmeasured.
		numbers := strings.NewReader(printed)
		for i := range volumes {
			v := &volumes[i]
			_, _ = fmt.Fscan(numbers, &v.BlockSize, &v.Blocks, &v.FreeBlocks, &v.UnreservedBlocks, &v.Inodes, &v.FreeInodes)
		}
		_, _ = fmt.Fscan(numbers, &w.oomKills)
	}
	return strain{w.oomKills > before, volumes[0].Room(root), volumes[1].Room(root)}
}

// quote makes each text one word for sh.
func quote(texts ...string) string {
	words := make([]string, len(texts))
	for i, text := range texts {
		words[i] = "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return strings.Join(words, " ")
}

// forAll is a line that gives the paths to a command, in as few calls as their number allows.
func forAll(command string, paths []string) string {
	if len(paths) == 0 {
		return ""
	}
	return `printf '%s\000' ` + quote(paths...) + " | xargs -0 " + command + "\n"
}

// chore runs a script of Proofmark's own, which must succeed, and returns what it printed.
func (w *workspace) chore(ctx context.Context, text string) (string, error) {
	var stdout boundedText
	complaints := sandbox.NewCapture()
	code, err := w.execute(ctx, script{
		text: "set -e\n" + text, stdout: &stdout, stderr: complaints.Stderr, expiry: time.After(choreTimeout),
	})
	if err == nil && code != 0 {
		err = fmt.Errorf("exit code %d: %.1000s", code, strings.TrimSpace(complaints.Finish(sandbox.Outcome{}).Stderr))
	}
	return stdout.text.String(), err
}

// boundedText guards against programs in the container that a command has replaced.
type boundedText struct{ text strings.Builder }

func (b *boundedText) Write(p []byte) (int, error) {
	if b.text.Len()+len(p) > choreOutput {
		return 0, fmt.Errorf("the container printed more than %d MiB", choreOutput>>20)
	}
	return b.text.Write(p)
}
