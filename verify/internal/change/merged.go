package change

import (
	"context"
	"strconv"
	"strings"
)

// Merged is one step of a branch's own line: a merge, a squash or a plain commit.
type Merged struct {
	Commit, Parent, Subject string
}

// Merged lists a branch's latest steps, the newest first. With paths, it lists only those that touch one.
// A commit with no parent here is none.
func (r *Repo) Merged(ctx context.Context, branch string, most int, paths ...string) (steps []Merged, err error) {
	tip, err := r.Resolve(ctx, branch)
	if err != nil {
		return nil, err
	}
	args := []string{"log", "--first-parent", "--min-parents=1", "--no-show-signature", "-z", "--format=%H %P%n%s", "-n", strconv.Itoa(most), tip.Commit, "--"}
	for _, path := range paths {
		args = append(args, ":(top,literal)"+path)
	}
	out, err := r.git.run(ctx, args...)
	for record := range strings.SplitSeq(out, "\x00") {
		line, subject, _ := strings.Cut(record, "\n")
		if ids := strings.Fields(line); len(ids) > 1 {
			steps = append(steps, Merged{ids[0], ids[1], subject})
		}
	}
	return steps, err
}
