// Package sandbox defines where a pull request's code runs. Its subpackages are the two places.
package sandbox

import (
	"context"
	"io/fs"
	"time"
)

// Sandbox makes workspaces. Close removes all that they left, also after the context was cancelled.
type Sandbox interface {
	// Open calls fill with an empty folder on this machine and returns a workspace that holds what it wrote.
	Open(ctx context.Context, fill func(dir string) error) (Workspace, error)
	Close() error
}

// Keeper is a Sandbox whose workspaces can outlast it.
type Keeper interface {
	// Reopen is Open, but starts from the workspace that was last kept under the key, if that can take the new files.
	Reopen(ctx context.Context, key string, fill func(dir string) error) (Kept, error)
}

// Kept is a workspace that a Keeper opened.
type Kept struct {
	Workspace
	// SetUp says that it holds what an earlier one was saved with, besides the new files.
	SetUp bool
	// Keep has Close leave it, as it was saved, for the next to ask for its key.
	Keep func()
}

// Workspace is one checkout with a home and a scratch folder of its own. Files last from command to command;
// processes do not. An error means that the sandbox failed, never that a command did. It serves one call
// at a time; different workspaces may be used at once.
type Workspace interface {
	// Dir is the checkout, where commands start, as they see it.
	Dir() string
	// Scratch is a folder outside the checkout for Proofmark's own files, as commands see it.
	Scratch() string
	Run(ctx context.Context, command Command) (Outcome, error)
	// Write creates, replaces or removes files below Dir or Scratch. No link leads it outside them: as in a
	// git checkout, a link or file in a parent folder's place is replaced.
	Write(ctx context.Context, files []File) error
	// Collect returns the regular files below a folder of Dir or Scratch, up to limit bytes in all:
	// a file that does not fit is left out. An absent folder, or one behind a link, has none.
	Collect(ctx context.Context, dir string, limit int64) ([]File, error)
	// Save remembers the workspace's files, and Restore returns to them. The paths stay the same, so what set-up
	// installed keeps pointing at the checkout. Shared caches and what is installed globally are not covered.
	Save(ctx context.Context) error
	Restore(ctx context.Context) error
	Close() error
}

// File is a file at an absolute path as commands see it. For a link, Data is its target.
type File struct {
	Path   string
	Data   []byte
	Mode   fs.FileMode
	Remove bool
}

// Command is a script for bash, or for sh where there is no bash. Its standard input is empty.
type Command struct {
	Script string
	// Env holds NAME=value pairs on top of the sandbox's own.
	Env     []string
	Timeout time.Duration
	// Privileged lets it keep the image's user, even if that is root. On the host it changes nothing.
	Privileged bool
}

// Outcome is how a command ended. Each text keeps its start and its end when it is too long.
type Outcome struct {
	ExitCode int
	TimedOut bool
	Duration time.Duration
	Stdout   string
	Stderr   string
	// Output is both streams in the order of arrival.
	Output string
	// Excuse, if not nil, is why a failure of the command may be the machine's. Only the caller can tell whether it failed.
	Excuse error `json:"-"`
}
