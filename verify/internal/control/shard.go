package control

import "hash/crc32"

// Shard is one of Count parts of a change's lines. Index counts from 1, and the zero value is everything.
type Shard struct{ Index, Count int }

// OtherShard is why a shard leaves a line unmeasured that is not its own.
const OtherShard = "another shard measures it"

// Holds says whether the shard measures a file's nth changed function. No other file counts, since the projects
// that test this one may have different others.
func (s Shard) Holds(path string, n int) bool {
	return s.Count == 0 || (int(crc32.ChecksumIEEE([]byte(path))>>1)+n)%s.Count == s.Index-1
}
