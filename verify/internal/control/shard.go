package control

// Shard is one of Count parts of a change's lines. Index counts from 1, and the zero value is everything.
type Shard struct{ Index, Count int }

// OtherShard is why a shard leaves a line unmeasured that is not its own.
const OtherShard = "another shard measures it"

// Holds says whether the shard measures the nth of a list, counted from 0, that all shards make alike.
func (s Shard) Holds(n int) bool { return s.Count == 0 || n%s.Count == s.Index-1 }
