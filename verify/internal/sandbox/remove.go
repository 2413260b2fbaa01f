package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Unlock lets the owner list and change a folder on this machine. It leaves anything else as it is.
func Unlock(name string, info fs.FileInfo) error {
	if !info.IsDir() || info.Mode()&0o700 == 0o700 {
		return nil
	}
	return os.Chmod(name, info.Mode()|0o700)
}

// RemoveAll is os.RemoveAll for trees with read-only folders, such as Go's module cache.
func RemoveAll(top string) error {
	if os.RemoveAll(top) == nil {
		return nil
	}
	// What cannot be unlocked shows in the second attempt's error.
	_ = filepath.WalkDir(top, func(name string, _ fs.DirEntry, _ error) error {
		if info, err := os.Lstat(name); err == nil {
			_ = Unlock(name, info)
		}
		return nil
	})
	return os.RemoveAll(top)
}
