//go:build unix

package tempdir

import (
	"io/fs"
	"os"
	"syscall"
)

// TryLock takes a lock that lasts until the file is closed or the process ends, unless another has it.
func TryLock(file *os.File) bool {
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil
}

func isMine(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid()
}
