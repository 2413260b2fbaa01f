//go:build unix && !linux

package host

import (
	"fmt"
	"os/exec"
	"runtime"
	"strings"
)

func markVariable(mark uint64) string {
	return fmt.Sprintf("PROOFMARK_STEP_%d=1", mark)
}

// startMarked keeps the mark in the environment, where ps can see it.
func startMarked(cmd *exec.Cmd, mark uint64) error {
	cmd.Env = append(cmd.Env, markVariable(mark))
	return cmd.Start()
}

// marked lists the living processes that carry the mark.
func marked(mark uint64) ([]int, error) {
	withEnvironment := "-e"
	if runtime.GOOS == "darwin" {
		withEnvironment = "-E"
	}
	table, err := exec.Command("/bin/ps", "-xww", withEnvironment, "-o", "pid=", "-o", "command=").Output()
	if err != nil {
		return nil, fmt.Errorf("listing processes: %w", err)
	}
	var pids []int
	for line := range strings.Lines(string(table)) {
		var pid int
		if _, err := fmt.Sscan(line, &pid); err == nil && strings.Contains(line, markVariable(mark)) {
			pids = append(pids, pid)
		}
	}
	return pids, nil
}
