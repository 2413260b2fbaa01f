package sandbox_test

import (
	"errors"
	"testing"

	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

func TestCheckRoom(t *testing.T) {
	t.Parallel()
	const said, little, plenty = "write /dev/full: no space left on device", 100 << 20, 50 << 30
	for name, c := range map[string]struct {
		output            string
		workspace, caches uint64
		excused, full     bool
	}{
		"a test about a full disk":     {said, plenty, plenty, false, false},
		"the same on a small disk":     {said, little, little, true, false},
		"a small disk that is enough":  {"FAIL", little, little, false, false},
		"a cache that nothing needs":   {"ok", plenty, 0, false, false},
		"a full cache":                 {said, plenty, 0, true, false},
		"no file can be made":          {"", sandbox.Volume{BlockSize: 4096, Blocks: plenty, FreeBlocks: plenty, Inodes: 9}.Room(true), plenty, false, true},
		"only root's reserve is left":  {"", sandbox.Volume{BlockSize: 4096, Blocks: plenty, FreeBlocks: little}.Room(false), plenty, false, true},
		"a disk that tells of nothing": {said, sandbox.Volume{}.Room(true), plenty, false, false},
	} {
		outcome, err := sandbox.CheckRoom(sandbox.Outcome{Output: c.output}, c.workspace, c.caches)
		if errors.Is(outcome.Excuse, sandbox.ErrDiskFull) != c.excused || errors.Is(err, sandbox.ErrDiskFull) != c.full {
			t.Errorf("%s: got the excuse %v and the error %v", name, outcome.Excuse, err)
		}
	}
}
