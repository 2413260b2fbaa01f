//go:build unix

package action

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// handOver gives the folder to the workspace's owner. The container runs as root, and a self-hosted runner could not
// clear root's files before its next job. Where that is not allowed the files are not root's, so errors do not matter.
func handOver(workspace *os.Root, folder string) {
	info, err := workspace.Stat(".")
	if err != nil {
		return
	}
	owner := info.Sys().(*syscall.Stat_t)
	give := func(name string) { _ = workspace.Lchown(name, int(owner.Uid), int(owner.Gid)) }

	entries, _ := fs.ReadDir(workspace.FS(), folder)
	for _, entry := range entries {
		give(filepath.Join(folder, entry.Name()))
	}
	for ; folder != "."; folder = filepath.Dir(folder) {
		give(folder)
	}
}
