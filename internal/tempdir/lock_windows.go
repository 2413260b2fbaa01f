package tempdir

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

func tryLock(file *os.File) bool {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	return windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, new(windows.Overlapped)) == nil
}

// isMine is true, as each user has a temporary folder of their own.
func isMine(fs.FileInfo) bool { return true }
