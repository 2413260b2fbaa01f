package scope

import "hash/maphash"

// Names finds things by a name that many may share. Over all of a large tree's files it is far cheaper to fill than a
// map, and few look-ups follow.
type Names struct {
	seed    maphash.Seed
	buckets [][]int32
}

const namesInBucket = 64

// NewNames has room for about so many things.
func NewNames(count int) Names {
	return Names{maphash.MakeSeed(), make([][]int32, 1+count/namesInBucket)}
}

func (n Names) bucket(name string) *[]int32 {
	return &n.buckets[maphash.String(n.seed, name)%uint64(len(n.buckets))]
}

// Add files a thing's number under a name.
func (n Names) Add(name string, number int) {
	bucket := n.bucket(name)
	*bucket = append(*bucket, int32(number))
}

// Near gives the numbers that were filed under a name, in order, among some that were not.
func (n Names) Near(name string) []int32 { return *n.bucket(name) }
