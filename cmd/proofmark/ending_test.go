//go:build unix

package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
)

// slowRun is a verification whose set-up has started a process and waits for it.
type slowRun struct {
	cmd        *exec.Cmd
	repo, temp string
	pid        string
}

func inTemp(temp string, args ...string) *exec.Cmd {
	cmd := exec.Command("proofmark", args...)
	cmd.Env = append(os.Environ(), "TMPDIR="+temp)
	return cmd
}

func startSlowRun(t *testing.T) slowRun {
	t.Helper()
	dir := t.TempDir()
	r := slowRun{repo: scenariotest.Build(t, "honest/feature"), temp: t.TempDir()}
	scenariotest.WriteFile(t, dir, "slow.yml", "setup: sleep 120 & echo $! >'"+dir+"/pid'; wait\n")
	r.cmd = inTemp(r.temp, "verify", "--repo", r.repo, "--policy", filepath.Join(dir, "slow.yml"))
	scenariotest.Must(t, r.cmd.Start())
	t.Cleanup(func() { _ = r.cmd.Process.Signal(syscall.SIGTERM) })
	for deadline := time.Now().Add(time.Minute); r.pid == ""; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("set-up never started")
		}
		written, _ := os.ReadFile(filepath.Join(dir, "pid"))
		r.pid = strings.TrimSpace(string(written))
	}
	return r
}

func (r slowRun) want(t *testing.T, present bool) {
	t.Helper()
	state, _ := exec.Command("ps", "-o", "stat=", "-p", r.pid).Output()
	if running := len(state) > 0 && !strings.Contains(string(state), "Z"); running != present {
		t.Errorf("the command's process is running: %t", running)
	}
	if left, _ := os.ReadDir(r.temp); len(left) > 0 != present {
		t.Errorf("the temporary folder holds %v", left)
	}
}

func TestASignalLeavesNothing(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGTERM} {
		r := startSlowRun(t)
		scenariotest.Must(t, r.cmd.Process.Signal(signal))
		if _ = r.cmd.Wait(); r.cmd.ProcessState.ExitCode() != 3 {
			t.Errorf("%s: %s", signal, r.cmd.ProcessState)
		}
		r.want(t, false)
	}
}

func TestALaterRunClearsAKilledOneButNotALiveOne(t *testing.T) {
	t.Parallel()
	r := startSlowRun(t)
	scenariotest.Must(t, inTemp(r.temp, "verify", "--repo", r.repo, "--depth", "static").Run())
	r.want(t, true)
	scenariotest.Must(t, r.cmd.Process.Kill())
	_ = r.cmd.Wait()
	r.want(t, true)
	scenariotest.Must(t, inTemp(r.temp, "verify", "--repo", r.repo, "--depth", "static").Run())
	r.want(t, false)
}

func TestAClosedPipeLeavesNothing(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{{"verify", "--repo", scenariotest.Build(t, "honest/feature")}, {"demo"}} {
		temp := t.TempDir()
		cmd := inTemp(temp, args...)
		out, err := cmd.StdoutPipe()
		scenariotest.Must(t, err)
		cmd.Stderr = cmd.Stdout
		scenariotest.Must(t, cmd.Start())
		_, err = bufio.NewReader(out).ReadString('\n')
		scenariotest.Must(t, err)
		scenariotest.Must(t, out.Close())
		_ = cmd.Wait()
		if left, _ := os.ReadDir(temp); len(left) > 0 || cmd.ProcessState.ExitCode() != exitPipeClosed {
			t.Errorf("%s: %s, and left %v", args[0], cmd.ProcessState, left)
		}
	}
}
