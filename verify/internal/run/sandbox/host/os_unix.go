//go:build unix

package host

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/proofmark/proofmark/internal/tempdir"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

func findShell() (string, error) {
	if bash, err := exec.LookPath("bash"); err == nil {
		return bash, nil
	}
	return exec.LookPath("sh")
}

func platformEnv(_, _ string) []string { return nil }

// exitCode reports death by a signal as shells do.
func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

// changeTime moves with every change to a file, and no program can set it back.
func changeTime(name string, _ fs.FileInfo) (int64, error) {
	var stat unix.Stat_t
	err := unix.Lstat(name, &stat)
	return stat.Ctim.Nano(), err
}

//nolint:unconvert // The fields' types differ from system to system.
func room(dir string) uint64 {
	var stat unix.Statfs_t
	if unix.Statfs(dir, &stat) != nil {
		return sandbox.Unmeasured
	}
	return sandbox.Volume{
		BlockSize: uint64(stat.Bsize), Blocks: stat.Blocks, FreeBlocks: stat.Bfree, UnreservedBlocks: uint64(stat.Bavail),
		Inodes: stat.Files, FreeInodes: uint64(stat.Ffree),
	}.Room(os.Geteuid() == 0)
}

// family is a shell's process group, and the processes that left it but carry the shell's mark.
type family struct {
	leader int
	mark   uint64
}

// markOf is the same for all of a workspace's commands, so that a later run can find them by the folder's id.
func markOf(owner string) uint64 {
	sum := sha256.Sum256([]byte(owner))
	return 1<<61 | binary.BigEndian.Uint64(sum[:])>>3
}

// Release ends the processes that a killed run left in a workspace.
func Release(left tempdir.Record) error {
	return killMarked(markOf(left.ID))
}

func startFamily(cmd *exec.Cmd, owner string) (*family, error) {
	// A session of its own also keeps the command from prompting on the user's terminal.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	mark := markOf(owner)
	if err := startMarked(cmd, mark); err != nil {
		return nil, err
	}
	return &family{leader: cmd.Process.Pid, mark: mark}, nil
}

func (f *family) kill() error {
	_ = syscall.Kill(-f.leader, syscall.SIGKILL) // The group is usually empty by now.
	return killMarked(f.mark)
}

// killMarked repeats until none is found, since a process may fork between the search and the signal.
func killMarked(mark uint64) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(5 * time.Millisecond) {
		pids, err := marked(mark)
		if err != nil || len(pids) == 0 {
			return err
		}
		for _, pid := range pids {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("processes %v outlive SIGKILL", pids)
		}
	}
}
