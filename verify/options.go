package verify

import (
	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/waiver"
)

// Options say what to verify. The zero value is HEAD of the current repository against its default branch.
type Options struct {
	Repo string
	// Base may be empty for the default branch. A change of nothing is then Unverified, since the guess may be wrong.
	Base string
	// Head may be empty for HEAD. Uncommitted work then keeps the result from being a Pass.
	Head string
	// WorkTree judges the checkout as it is, with all that `git add --all` would take, in place of Head.
	WorkTree bool
	// MindWorkTree adds notices of what the work tree holds beyond the head.
	MindWorkTree bool
	// BaseName is the branch name that the base has in the sandbox's checkout, for when Base is a commit id.
	BaseName string
	// MergeBase is for a caller that fetched only the change's own commits and their parents. It vouches that every
	// commit at the shallow boundary belongs to the base.
	MergeBase string
	// OfBase are commits that such a caller has fetched with their parents, and vouches to be in the base's history. A
	// change may be the revert of one.
	OfBase []string
	// Replay is a revision to execute in place of Head, such as a merge queue's commit. Evidence and diff are still
	// those of Head.
	Replay string
	// ReplayBase is what Replay was built on, and what its failures are compared with. It goes with Replay, and
	// vouches for the shallow boundary as MergeBase does.
	ReplayBase string
	// Origin is where submodules and Git LFS files come from. Without it, Repo is taken for the user's own clone.
	Origin Origin
	// Pull is nil where there is no pull request, and so neither a waiver nor an exempt author.
	Pull *PullRequest

	// Description is the pull request's own text. It may be empty.
	Description string
	// PolicyFile replaces the base's policy.
	PolicyFile string
	// TrialPolicy, if set, has the checkout's policy take the place of the base's. It is the text of the one to use where
	// the checkout has none.
	TrialPolicy string
	// Depth is static, replay or proof, and outranks the policy.
	Depth string
	// Sandbox is host or docker, and outranks the policy.
	Sandbox string
	// DefaultSandbox applies when neither Sandbox nor the policy names one. Empty means host.
	DefaultSandbox string
	// MayExecute is asked before any of the change's code runs in the named sandbox. Its error leaves the change
	// unverified, unless the evidence or the diff blocks. It may be nil.
	MayExecute func(sandbox string) error
	// Secrets are values to redact besides those that the policy passes to the sandbox.
	Secrets []string
	// Shard, if set, measures only a part of the changed lines. Merge joins the results of all parts.
	Shard Shard

	// Cache is a folder in which set-up and results are kept for later runs on this machine. Without one, nothing is.
	Cache string
	// WithDiff asks for the result's Diff.
	WithDiff bool
	// Progress receives a line for a log when a step ends, and now and then while a long one lasts. Live receives each step
	// as it starts. Either may be nil.
	Progress, Live func(line string)
}

// Shard is the part with an Index, from 1, among Count parts.
type Shard = control.Shard

// Origin is the repository's web address, with a token for its server.
type Origin struct {
	URL, Token string
}

// PullRequest is what the forge knows of the people behind a change: its Author and Commits, and the functions that
// list its Reviews and say who CanWrite.
type PullRequest = waiver.PullRequest

// Commit is one of a pull request's commits, with its ID and its SignedAuthor.
type Commit = waiver.Commit

// Review is one review of a pull request.
type Review = waiver.Review
