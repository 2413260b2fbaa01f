package bench

import (
	"os"
	"runtime/debug"
	"syscall"
)

// forgetPeak lowers this process's own peak, with which Linux starts that of each child.
func forgetPeak() error {
	debug.FreeOSMemory()
	return os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
}

func peakMiB(ended *os.ProcessState) float64 {
	return float64(ended.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}
