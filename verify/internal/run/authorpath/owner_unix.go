//go:build unix

package authorpath

import (
	"os"

	"golang.org/x/sys/unix"
)

// ownedByUser is false for root, who owns the system's folders too.
func ownedByUser(dir string) bool {
	var stat unix.Stat_t
	return unix.Stat(dir, &stat) == nil && stat.Uid != 0 && int(stat.Uid) == os.Geteuid()
}
