//go:build !unix

package action

import "os"

// handOver has nothing to do where there are no container actions, and so no files of root's.
func handOver(*os.Root, string) {}
