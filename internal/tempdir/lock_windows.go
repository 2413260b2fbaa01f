package tempdir

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

// TryLock takes a lock that lasts until the file is closed or the process ends, unless another has it.
func TryLock(file *os.File) bool {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	return windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, new(windows.Overlapped)) == nil
}

// isMine is true, as each user has a temporary folder of their own.
func isMine(fs.FileInfo) bool { return true }
