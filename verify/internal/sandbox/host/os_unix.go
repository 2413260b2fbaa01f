//go:build unix

package host

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/proofmark/proofmark/verify/internal/sandbox"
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

func startFamily(cmd *exec.Cmd) (*family, error) {
	// A session of its own also keeps the command from prompting on the user's terminal.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	mark := 1<<61 + rand.Uint64N(1<<61)
	if err := startMarked(cmd, mark); err != nil {
		return nil, err
	}
	return &family{leader: cmd.Process.Pid, mark: mark}, nil
}

// kill repeats until none is found, since a process may fork between the search and the signal.
func (f *family) kill() error {
	_ = syscall.Kill(-f.leader, syscall.SIGKILL) // The group is usually empty by now.
	for deadline := time.Now().Add(patience); ; time.Sleep(5 * time.Millisecond) {
		pids, err := marked(f.mark)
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
