package change

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// git runs the git binary in one folder with leading options and variables of its own.
type git struct {
	dir     string
	options []string
	env     []string
	// isolated keeps the user's settings and credentials from git, but not the proxy or certificates.
	isolated bool
}

// redirecting are the variables, set inside git hooks, that would point git at another repository or change its output.
var redirecting = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_NAMESPACE", "GIT_DIFF_OPTS",
	"GIT_EXTERNAL_DIFF", "GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
}

func (g git) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", slices.Concat(g.options, args)...)
	cmd.Dir = g.dir
	inherited := slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		personal := name == "HOME" || name == "SSH_ASKPASS" || strings.HasPrefix(name, "GIT_") && !strings.HasPrefix(name, "GIT_SSL_")
		return slices.Contains(redirecting, name) || g.isolated && personal
	})
	if g.isolated {
		inherited = append(inherited, "HOME="+os.DevNull, "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	}
	// A helper that git started may hold the pipes open after git is stopped.
	cmd.WaitDelay = time.Second
	cmd.Env = slices.Concat(inherited, []string{
		"LC_ALL=C", "GIT_NO_REPLACE_OBJECTS=1", "GIT_TERMINAL_PROMPT=0", "GIT_ATTR_NOSYSTEM=1", "GIT_OPTIONAL_LOCKS=0",
	}, g.env)
	return cmd
}

// stream runs git with the given input and output, and puts git's own words into the error.
func (g git) stream(ctx context.Context, stdin io.Reader, stdout io.Writer, args ...string) error {
	var stderr bytes.Buffer
	cmd := g.command(ctx, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, &stderr
	err := cmd.Run()
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("git is not installed, or not on the PATH")
	}
	return fmt.Errorf("git %s: %s (%w)", args[0], strings.TrimSpace(stderr.String()), err)
}

func (g git) feed(ctx context.Context, stdin string, args ...string) (string, error) {
	var stdout strings.Builder
	err := g.stream(ctx, strings.NewReader(stdin), &stdout, args...)
	return stdout.String(), err
}

// run returns git's output without its last line end.
func (g git) run(ctx context.Context, args ...string) (string, error) {
	out, err := g.feed(ctx, "", args...)
	return strings.TrimSuffix(out, "\n"), err
}

// create makes a repository in the formats that go-git and an image's older git can read. Git 3 has other defaults.
func (g git) create(ctx context.Context, args ...string) error {
	// A git that has no other format for references would refuse the flag, and ignores the variable.
	g.env = append(slices.Clip(g.env), "GIT_DEFAULT_REF_FORMAT=files")
	_, err := g.run(ctx, append([]string{"init", "--quiet", "--template=", "--object-format=sha1"}, args...)...)
	return err
}

// foundNothing tells git's exit code 1, which its queries use for "no result", from a failure.
func foundNothing(err error) bool {
	exit, exited := errors.AsType[*exec.ExitError](err)
	return exited && exit.ExitCode() == 1
}
