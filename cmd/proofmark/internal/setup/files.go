package setup

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// workTree is the top folder of a repository's files. Nothing outside it is read or written.
type workTree string

// file is a path of the work tree as it was found.
type file struct {
	name string
	// target is where name leads, links followed, from the top of the work tree.
	target string
	exists bool
	mode   fs.FileMode
	text   string
	// fault says why the file must not be touched.
	fault error
}

// plain is the text without a byte order mark or carriage returns.
func (f file) plain() string {
	return strings.ReplaceAll(strings.TrimPrefix(f.text, "\uFEFF"), "\r\n", "\n")
}

func (w workTree) read(name string) file {
	f := file{name: name, mode: 0o644}
	if f.target, f.fault = w.resolve(filepath.FromSlash(name)); f.fault != nil {
		return f
	}
	path := filepath.Join(string(w), f.target)
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		f.fault = err
	case !info.Mode().IsRegular():
		f.fault = errors.New("it is not a regular file")
	default:
		data, err := os.ReadFile(path)
		f.exists, f.mode, f.text, f.fault = true, info.Mode().Perm(), string(data), err
		if strings.Contains(f.text, "\x00") {
			f.fault = errors.New("it is not UTF-8 text")
		}
	}
	return f
}

// resolve follows the links in as much of a path as exists.
func (w workTree) resolve(name string) (string, error) {
	path := filepath.Join(string(w), name)
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) && name != "." {
		parent, err := w.resolve(filepath.Dir(name))
		return filepath.Join(parent, filepath.Base(name)), err
	}
	path, err := filepath.EvalSymlinks(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", errors.New("a link there leads nowhere")
	} else if err != nil {
		return "", err
	}
	target, err := filepath.Rel(string(w), path)
	if err != nil || !filepath.IsLocal(target) || slices.Contains(strings.Split(strings.ToLower(filepath.ToSlash(target)), "/"), ".git") {
		return "", errors.New("a link there leads out of the work tree")
	}
	return target, nil
}

func (w workTree) write(f file, text string) error {
	root, err := os.OpenRoot(string(w))
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.Dir(f.target), 0o755); err != nil {
		return err
	}
	draft := f.target + "." + rand.Text() + ".tmp"
	err = root.WriteFile(draft, []byte(text), f.mode)
	if err == nil && f.exists {
		// The umask is for new files only.
		err = root.Chmod(draft, f.mode)
	}
	if err == nil {
		err = root.Rename(draft, f.target)
	}
	if err != nil {
		_ = root.Remove(draft)
	}
	return err
}
