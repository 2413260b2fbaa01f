package scenario

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Git runs git in dir with a fixed identity and none of the user's settings, and returns its trimmed output.
func Git(ctx context.Context, dir string, args ...string) (string, error) {
	return FeedGit(ctx, dir, nil, args...)
}

// FeedGit is Git with an input.
func FeedGit(ctx context.Context, dir string, input io.Reader, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir, cmd.Stdin = dir, input
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "GIT_") }),
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=maintenance.auto", "GIT_CONFIG_VALUE_0=false",
		"GIT_AUTHOR_NAME=contributor", "GIT_AUTHOR_EMAIL=contributor@example.com", "GIT_AUTHOR_DATE=2026-01-15T12:00:00Z",
		"GIT_COMMITTER_NAME=contributor", "GIT_COMMITTER_EMAIL=contributor@example.com", "GIT_COMMITTER_DATE=2026-01-15T12:00:00Z")
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out)), nil
}

// Build writes the repository to an empty folder, and leaves it on the branch of its last commit.
func (s *Scenario) Build(ctx context.Context, dir string) error {
	b := builder{ctx: ctx, dir: dir, branches: []string{Base}, current: Base}
	if err := b.git("init", "--quiet", "--template=", "--object-format=sha1", "--initial-branch="+Base); err != nil {
		return err
	}
	for _, c := range s.commits {
		if err := b.commit(c); err != nil {
			return fmt.Errorf("commit %q: %w", strings.TrimSpace(c.message), err)
		}
	}
	return nil
}

type builder struct {
	ctx      context.Context
	dir      string
	branches []string
	current  string
}

func (b *builder) git(args ...string) error {
	_, err := Git(b.ctx, b.dir, args...)
	return err
}

func (b *builder) switchTo(branch string) error {
	previous := b.current
	b.current = branch
	switch {
	case branch == previous:
		return nil
	case slices.Contains(b.branches, branch):
		return b.git("switch", "--quiet", branch)
	}
	b.branches = append(b.branches, branch)
	return b.git("switch", "--quiet", "--create", branch, Base)
}

func (b *builder) commit(c commit) error {
	if err := b.switchTo(c.branch); err != nil {
		return err
	}
	if c.merge != "" {
		if err := b.git("merge", "--quiet", "--no-commit", "--no-ff", "-Xours", c.merge); err != nil {
			return err
		}
	}
	for _, e := range c.edits {
		if err := e.apply(b.dir); err != nil {
			return fmt.Errorf("%s %s: %w", e.verb, e.path, err)
		}
	}
	for _, e := range c.edits {
		if placeholder.MatchString(e.text) {
			if err := b.fillPlaceholders(filepath.Join(b.dir, e.path)); err != nil {
				return err
			}
		}
	}
	if err := b.git("add", "--all", "--force"); err != nil {
		return err
	}
	return b.git("commit", "--quiet", "--allow-empty", "--message", c.message)
}

func (e edit) apply(dir string) error {
	path, operand := filepath.Join(dir, e.path), unquoted(strings.TrimSpace(e.text))
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	old, _ := os.ReadFile(path)
	switch e.verb {
	case "@write":
		return os.WriteFile(path, []byte(e.text), 0o644)
	case "@exec":
		return errors.Join(os.WriteFile(path, []byte(e.text), 0o755), os.Chmod(path, 0o755))
	case "@append":
		return os.WriteFile(path, append(old, e.text...), 0o644)
	case "@crlf":
		return os.WriteFile(path, []byte(strings.ReplaceAll(string(old), "\n", "\r\n")), 0o644)
	case "@bom":
		return os.WriteFile(path, append([]byte("\ufeff"), old...), 0o644)
	case "@delete":
		return os.RemoveAll(path)
	case "@link":
		return errors.Join(os.RemoveAll(path), os.Symlink(operand, path))
	case "@bytes":
		return os.WriteFile(path, []byte(operand), 0o644)
	case "@from":
		return os.Rename(filepath.Join(dir, operand), path)
	case "@chmod":
		mode, err := strconv.ParseUint(operand, 8, 32)
		return errors.Join(err, os.Chmod(path, os.FileMode(mode)))
	case "@edit":
		before, after, _ := strings.Cut(e.text, "\n=>\n")
		if !strings.Contains(string(old), before) {
			return fmt.Errorf("the file does not hold %q", before)
		}
		return os.WriteFile(path, []byte(strings.Replace(string(old), before, strings.TrimSuffix(after, "\n"), 1)), 0o644)
	}
	return errors.New("unknown directive")
}

var placeholder = regexp.MustCompile(`\$\{(sha256|size|commit):([^}]+)\}`)

func (b *builder) fillPlaceholders(path string) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil // A later edit deleted the file.
	}
	filled := placeholder.ReplaceAllStringFunc(string(data), func(text string) string {
		match := placeholder.FindStringSubmatch(text)
		value, lookupErr := b.lookUp(match[1], match[2])
		err = errors.Join(err, lookupErr)
		return value
	})
	return errors.Join(err, os.WriteFile(path, []byte(filled), 0o644))
}

func (b *builder) lookUp(kind, name string) (string, error) {
	if kind == "commit" {
		return Git(b.ctx, b.dir, "rev-parse", name)
	}
	data, err := os.ReadFile(filepath.Join(b.dir, name))
	if kind == "size" {
		return fmt.Sprint(len(data)), err
	}
	return fmt.Sprintf("%x", sha256.Sum256(data)), err
}
