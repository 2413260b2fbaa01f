package replay

import (
	"context"
	"time"

	"github.com/proofmark/proofmark/verify/internal/run/authorpath"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
)

// Session runs commands in checkouts, and keeps every step. Closing the sandbox ends it.
type Session struct {
	Sandbox sandbox.Sandbox
	// Checkout writes a commit's files to an empty folder.
	Checkout func(ctx context.Context, commit, dir string) error
	// Paths, if not nil, sends commands that name the repository to the checkout.
	Paths *authorpath.Map
	// Timeout limits each step.
	Timeout time.Duration
	// Progress may be nil.
	Progress func(line string)

	job   Job
	setup []shell.Script
	suite shell.Script
	steps []*Step
	head  *Tree
	// passedClean holds the step in which some tests passed in a clean checkout of the head, by their shell.Opening.
	passedClean map[string]*Step
	// base is opened when it is first needed, and stays nil if it cannot be set up.
	base      *Tree
	baseTried bool
}

// Steps are all commands that have run, in order.
func (s *Session) Steps() []*Step { return s.steps }

// Head is the head as Replay set it up, or nil if it did not.
func (s *Session) Head() *Tree { return s.head }

// Base is the merge base with the head's set-up, or nil if that fails there.
func (s *Session) Base(ctx context.Context) (*Tree, error) {
	_, err := s.openBase(ctx)
	return s.base, err
}

// Setup is what Replay set the head up with.
func (s *Session) Setup() []shell.Script { return s.setup }

// OpenAt checks out another commit with the head's set-up. The tree is nil if that fails.
func (s *Session) OpenAt(ctx context.Context, name, commit string) (*Tree, error) {
	tree, _, err := s.Open(ctx, name, commit, s.setup)
	return tree, err
}
