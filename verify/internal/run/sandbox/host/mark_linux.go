package host

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strconv"

	"golang.org/x/sys/unix"
)

// startMarked keeps the mark in the limit on file locks, which Linux hands down but does not enforce. Unlike a
// variable it survives `env -i` and servers that write their title over their environment.
func startMarked(cmd *exec.Cmd, mark uint64) error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_LOCKS, &limit); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	limit.Cur = mark
	if err := unix.Prlimit(cmd.Process.Pid, unix.RLIMIT_LOCKS, &limit, nil); err != nil {
		return abandon(cmd, fmt.Errorf("setting its limit on file locks (ulimit -x), which must be unlimited: %w", err))
	}
	return nil
}

// marked lists the living processes that carry the mark.
func marked(mark uint64) ([]int, error) {
	entries, err := os.ReadDir("/proc")
	if err != nil {
		return nil, err
	}
	var pids []int
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		var limit unix.Rlimit
		if err == nil && unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit) == nil && limit.Cur == mark && alive(pid) {
			pids = append(pids, pid)
		}
	}
	return pids, nil
}

func alive(pid int) bool {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	return err == nil && !bytes.Contains(status, []byte("\nState:\tZ"))
}
