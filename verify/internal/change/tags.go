package change

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// maxSinceTag bounds the commits that a checkout gets only so that it reaches a tag.
const maxSinceTag = 1000

// history is the part of the repository's past that a checkout has.
type history struct {
	// boundary lists the commits at which it ends.
	boundary []string
	// tags holds the id of each tag within it, by ref.
	tags map[string]string
}

// taggedHistory reaches back far enough for "git describe" to say what it says in the repository.
func (c *Change) taggedHistory(ctx context.Context) (*history, error) {
	h := &history{boundary: c.Boundary(), tags: map[string]string{}}
	listed, err := c.Repo.git.run(ctx, "for-each-ref", "--format=%(refname) %(objectname) %(*objectname)", "refs/tags")
	if err != nil || listed == "" {
		return h, err
	}
	held := map[string]bool{}
	for _, commit := range c.Commits {
		held[commit.ID] = true
	}
	if since, ends := c.sinceTag(ctx); len(since) > 0 {
		h.boundary = ends
		for _, id := range since {
			held[id] = true
		}
	}
	for _, id := range h.boundary {
		held[id] = true
	}
	for line := range strings.Lines(listed) {
		// The last field is the commit, whether the tag is annotated or not.
		if fields := strings.Fields(line); len(fields) > 1 && held[fields[len(fields)-1]] {
			h.tags[fields[0]] = fields[1]
		}
	}
	return h, nil
}

// sinceTag lists the base's commits since its latest tag, and those at which that history ends. It lists none if there
// is no tag within reach, or if the clone would have to download the older files.
func (c *Change) sinceTag(ctx context.Context) (since, ends []string) {
	git := c.Repo.git
	if _, err := git.run(ctx, "config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`); !foundNothing(err) {
		return nil, nil
	}
	// The latest annotated tag comes first, since no lightweight one that counts is older.
	for _, options := range [][]string{nil, {"--tags"}} {
		tag, err := git.run(ctx, slices.Concat([]string{"describe", "--abbrev=0"}, options, []string{c.MergeBase.Commit})...)
		if err != nil {
			continue
		}
		limit := "--max-count=" + strconv.Itoa(maxSinceTag)
		listed, err := git.run(ctx, slices.Concat([]string{"rev-list", "--parents", limit}, c.Boundary(), []string{"^refs/tags/" + tag, "--"})...)
		if err == nil && strings.Count(listed, "\n")+1 < maxSinceTag {
			return withEnds(listed, c.Boundary())
		}
	}
	return nil, nil
}

// withEnds reads lines of a commit and its parents. A history ends at each tip or parent that has no line, and at each
// commit without parents, which may be where a shallow clone ends.
func withEnds(listed string, tips []string) (commits, ends []string) {
	ends = tips
	continues := map[string]bool{}
	for line := range strings.Lines(listed) {
		ids := strings.Fields(line)
		commits, ends = append(commits, ids[0]), append(ends, ids...)
		continues[ids[0]] = len(ids) > 1
	}
	ends = slices.DeleteFunc(ends, func(id string) bool { return continues[id] })
	slices.Sort(ends)
	return commits, slices.Compact(ends)
}
