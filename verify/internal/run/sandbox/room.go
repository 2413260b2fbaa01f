package sandbox

import (
	"errors"
	"fmt"
	"math"
	"regexp"
)

// ErrDiskFull is Run's error for a command whose results may not have been written down, and else an Outcome's Excuse.
var ErrDiskFull = errors.New("the disk is full")

const (
	// Unmeasured is the room on a file system that does not tell its size.
	Unmeasured uint64 = math.MaxUint64
	// noRoom is too little to trust that the command's results were written down.
	noRoom = 256 << 10
	// littleRoom may be what a tool freed after it had filled the disk.
	littleRoom = 2 << 30
)

var noSpace = regexp.MustCompile(`[Nn]o space left on device|ENOSPC|[Dd]isk quota exceeded|[Nn]ot enough space on the disk`)

// CheckRoom judges a command that has ended by the bytes that are free for the workspace, and for the caches outside
// it. Its words alone are not enough, since a test may be about a full disk.
func CheckRoom(outcome Outcome, workspace, caches uint64) (Outcome, error) {
	free := min(workspace, caches)
	full := fmt.Errorf("%w, with %d MiB free after the command; make room and verify again", ErrDiskFull, free>>20)
	if workspace < noRoom {
		return outcome, full
	}
	if free < littleRoom && noSpace.MatchString(outcome.Output) {
		outcome.Excuse = full
	}
	return outcome, nil
}

// Volume is a file system as statfs(2) describes it.
type Volume struct {
	BlockSize, Blocks, FreeBlocks, UnreservedBlocks uint64
	Inodes, FreeInodes                              uint64
}

// Room is how many bytes a user can still write to new files.
func (v Volume) Room(root bool) uint64 {
	switch {
	case v.Blocks == 0:
		return Unmeasured
	case v.Inodes > 0 && v.FreeInodes == 0:
		return 0
	case root:
		return v.FreeBlocks * v.BlockSize
	}
	return v.UnreservedBlocks * v.BlockSize
}
