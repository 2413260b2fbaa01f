package verify

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/rules"
)

// MaxShards is the most jobs that a matrix of GitHub Actions can have.
const MaxShards = 256

// ParseShard reads a shard that is written as in "2/4".
func ParseShard(text string) (Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	var shard Shard
	// What is no number reads as one that is out of range.
	shard.Index, _ = strconv.Atoi(strings.TrimSpace(index))
	shard.Count, _ = strconv.Atoi(strings.TrimSpace(count))
	if !isShard(shard) {
		return Shard{}, fmt.Errorf("%q is no shard; write K/N, such as 2/4, with K from 1 to N and N at most %d", text, MaxShards)
	}
	return shard, nil
}

func isShard(s Shard) bool { return 1 <= s.Index && s.Index <= s.Count && s.Count <= MaxShards }

// ShardStamp marks the result of one shard, and holds what Merge needs to know of it.
type ShardStamp struct {
	Index int `json:"index"`
	Count int `json:"count"`
	// Digest is the same for shards that belong together.
	Digest string `json:"digest" redact:"-"`
	// BaseName and Replay are those of the options.
	BaseName string `json:"base_name,omitempty" redact:"-"`
	Replay   string `json:"replay,omitempty" redact:"-"`
	// Claimed is how the headline of a pass begins.
	Claimed string `json:"claimed,omitempty"`
	// Settled are the guesses that this shard's lines did away with. The other shards still make them.
	Settled []Guess `json:"settled,omitempty"`
}

// Guess names a finding that was made without running anything.
type Guess struct {
	Rule string `json:"rule" redact:"-"`
	Path string `json:"path" redact:"-"`
	Line int    `json:"line"`
}

func (g Guess) is(f Finding) bool { return f.Basis == Guessed && g == Guess{f.Rule, f.Path, f.Line} }

func (s ShardStamp) String() string { return fmt.Sprintf("shard %d of %d", s.Index, s.Count) }

// asShard stamps a shard's result. guesses are made of the source alone, and planned are the
// lines before any was found to need no proof.
func (r Result) asShard(in input, claimed string, guesses []rules.Finding, planned []claims.Place) Result {
	o := in.options
	r.Shard = &ShardStamp{
		Index: o.Shard.Index, Count: o.Shard.Count, Digest: shardDigest(r, in, planned), BaseName: o.BaseName, Replay: o.Replay, Claimed: claimed,
	}
	for _, f := range guesses {
		if guess := (Guess{f.Rule, f.Place.Path, f.Place.Line}); Basis(f.Basis) == Guessed && !slices.ContainsFunc(r.Findings, guess.is) {
			r.Shard.Settled = append(r.Shard.Settled, guess)
		}
	}
	r.Headline = fmt.Sprintf("only %s, which `proofmark merge` joins with the rest: %s", r.Shard, r.Headline)
	return r
}

// shardDigest takes the merge base for the base, whose tip may move between the starts of two shards.
func shardDigest(r Result, in input, planned []claims.Place) string {
	// A map is written in the order of its keys.
	lines := map[string]bool{}
	for _, place := range planned {
		lines[fmt.Sprint(place.Path, ":", place.Line)] = true
	}
	for _, line := range r.Lines {
		lines[fmt.Sprint(line.Path, ":", line.Line)] = true
	}
	hash := sha256.New()
	// Neither can these values fail to encode, nor a hash to be written.
	_ = json.NewEncoder(hash).Encode([]any{r.Head, r.MergeBase, in.options.Replay, in.facts.Policy, lines})
	return fmt.Sprintf("%x", hash.Sum(nil))
}
