package verify

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// maxShardSize is the largest result file that is read.
const maxShardSize = 256 << 20

// shardFile is a shard's result, with the name of the file that held it.
type shardFile struct {
	name string
	Result
}

// readShards returns, in order, the shards that belong together. Strays are of the same change and do not, so only
// what they found counts. The causes name all that is amiss.
func readShards(o MergeOptions) (fellows, strays []shardFile, causes []string) {
	var shards []shardFile
	for _, name := range o.Files {
		shard, err := readShard(o, name)
		if err == nil {
			err = shard.isOf(o.Subject)
		}
		if err != nil {
			causes = append(causes, err.Error())
		} else {
			shards = append(shards, shard)
		}
	}
	if len(shards) == 0 {
		return nil, nil, append(causes, "there is no shard to merge")
	}
	slices.SortStableFunc(shards, func(a, b shardFile) int { return a.Shard.Index - b.Shard.Index })
	// The odd one out is the foreign one.
	model := slices.MaxFunc(shards, func(a, b shardFile) int { return a.fellowsIn(shards) - b.fellowsIn(shards) })
	byIndex := map[int]shardFile{}
	for _, shard := range shards {
		switch twin, repeated := byIndex[shard.Shard.Index]; {
		case shard.Head != model.Head || shard.MergeBase != model.MergeBase:
			causes = append(causes, fmt.Sprintf("%q is of another change than %q: %.12s on %.12s, not %.12s on %.12s; run all shards again",
				shard.name, model.name, shard.Head, shard.MergeBase, model.Head, model.MergeBase))
		case shard.Shard.Count != model.Shard.Count:
			causes = append(causes, fmt.Sprintf("%q is %s, but %q is %s; give all shards the same count", shard.name, shard.Shard, model.name, model.Shard))
			strays = append(strays, shard)
		case shard.Shard.Digest != model.Shard.Digest:
			causes = append(causes, fmt.Sprintf("%q (%s) had another policy or other lines than %q; run all shards again", shard.name, shard.Shard, model.name))
			strays = append(strays, shard)
		case !repeated:
			byIndex[shard.Shard.Index], fellows = shard, append(fellows, shard)
		case !reflect.DeepEqual(twin.Result, shard.Result):
			causes = append(causes, fmt.Sprintf("%q and %q are both %s, and differ; give only one", twin.name, shard.name, shard.Shard))
			strays = append(strays, shard)
		}
	}
	return fellows, strays, append(causes, absent(model.Shard.Count, shards)...)
}

func (f shardFile) fellowsIn(shards []shardFile) (count int) {
	for _, other := range shards {
		if other.Shard.Digest == f.Shard.Digest && other.Shard.Count == f.Shard.Count {
			count++
		}
	}
	return count
}

func absent(count int, shards []shardFile) []string {
	var numbers []string
	for index := 1; index <= count; index++ {
		if !slices.ContainsFunc(shards, func(f shardFile) bool { return f.Shard.Index == index }) {
			numbers = append(numbers, strconv.Itoa(index))
		}
	}
	switch len(numbers) {
	case 0:
		return nil
	case 1:
		return []string{fmt.Sprintf("shard %s of %d is absent; run it, and merge again", numbers[0], count)}
	}
	return []string{fmt.Sprintf("shards %s of %d are absent; run them, and merge again", strings.Join(numbers, ", "), count)}
}

func readShard(o MergeOptions, name string) (shardFile, error) {
	f := shardFile{name: name}
	data, err := readLimited(o.From, name)
	if err != nil {
		return f, fmt.Errorf("cannot read the shard %q: %w", name, err)
	}
	const remedy = "give what `proofmark verify --shard K/N --format json` prints"
	switch err := json.Unmarshal([]byte(markdown.Text(data)), &f.Result); {
	case err != nil:
		return f, fmt.Errorf("%q is no shard (%w); %s", name, err, remedy)
	case f.Schema == Schema && len(f.Causes) > 0 && (f.Head == "" || f.Depth == ""):
		return f, fmt.Errorf("%q judged nothing: %s", name, f.Causes[0])
	case f.Schema != Schema || f.Shard == nil || !isShard(Shard{Index: f.Shard.Index, Count: f.Shard.Count}) || f.Head == "":
		return f, fmt.Errorf("%q is no shard; %s", name, remedy)
	case f.Verdict != verdictOf(f.Result):
		return f, fmt.Errorf("%q has the verdict %q, which its findings and causes do not bear out; run %s again", name, f.Verdict, f.Shard)
	}
	return f, nil
}

func readLimited(from fs.FS, name string) (data []byte, err error) {
	var file fs.File
	if from != nil {
		file, err = from.Open(name)
	} else {
		file, err = os.Open(name)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	// A pipe has no size.
	if info.Size() <= maxShardSize {
		data, err = io.ReadAll(io.LimitReader(file, maxShardSize+1))
	}
	if max(info.Size(), int64(len(data))) > maxShardSize {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxShardSize>>20)
	}
	return data, err
}

func (f shardFile) isOf(want Subject) error {
	got := Subject{f.Head, f.Shard.BaseName, f.Shard.Replay}
	if want == (Subject{}) || got == want {
		return nil
	}
	return fmt.Errorf("%q is of %s, not of %s; run all shards again", f.name, got, want)
}

func (s Subject) String() string {
	text := fmt.Sprintf("%.12s for the base %q", s.Head, cmp.Or(s.BaseName, "(unnamed)"))
	if s.Replay != "" {
		text += fmt.Sprintf(", replayed as %.12s", s.Replay)
	}
	return text
}
