// Package cache is a folder of things that spare a later run some work. Any of it may be deleted between runs.
package cache

import (
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/proofmark/proofmark/internal/tempdir"
)

// What the cache holds at most. An entry lasts from when it was made, since what it rests on can change unseen.
const (
	MaxBytes   = 4 << 30
	MaxEntries = 200
	MaxAge     = 7 * 24 * time.Hour
)

// Variable names another folder, or is "off".
const Variable = "PROOFMARK_CACHE"

// Usual is the user's cache, or empty if there is to be none.
func Usual(getenv func(string) string) string {
	switch chosen := getenv(Variable); {
	case strings.EqualFold(chosen, "off"):
		return ""
	case chosen != "":
		chosen, _ = filepath.Abs(chosen)
		return chosen
	}
	if caches, err := os.UserCacheDir(); err == nil {
		return filepath.Join(caches, "proofmark")
	}
	return ""
}

// Key digests some texts, together with this very build of the program.
func Key(parts ...string) string {
	program, _ := os.Executable()
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q %s", parts, Identity(program))))
}

// Identity changes when a file is replaced.
func Identity(file string) string {
	info, err := os.Stat(file)
	if err != nil {
		return ""
	}
	return fmt.Sprint(file, info.Size(), info.ModTime().UnixNano())
}

// Entry is a folder that this process alone may use until it is closed.
type Entry struct {
	Path string
	lock *os.File
}

const (
	// entriesFolder keeps the entries apart from whatever else a folder that the user chose may hold.
	entriesFolder = "proofmark-entries"
	lockEnding    = ".lock"
	recordName    = "record"
)

// ErrBusy says that another run holds an entry.
var ErrBusy = errors.New("another run uses it")

// Open takes an entry. It is empty unless its last user kept it, and it is young enough.
func Open(root, key string) (*Entry, error) {
	root = filepath.Join(root, entriesFolder)
	if err := os.MkdirAll(root, 0o700); err != nil {
		return nil, err
	}
	root, err := filepath.EvalSymlinks(root)
	if err != nil {
		return nil, err
	}
	e, err := take(filepath.Join(root, key))
	if err != nil {
		return nil, err
	}
	if made, _, kept := e.stamp(); !kept || time.Since(made) > MaxAge {
		if err := e.Clear(); err != nil {
			return nil, errors.Join(err, e.lock.Close())
		}
	}
	return e, nil
}

func take(path string) (*Entry, error) {
	lock, err := os.OpenFile(path+lockEnding, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	// The entry may have been removed, and its lock with it, before this one got hold.
	held, _ := lock.Stat()
	isLocked := tempdir.TryLock(lock)
	if named, err := os.Stat(lock.Name()); !isLocked || err != nil || !os.SameFile(held, named) {
		return nil, errors.Join(ErrBusy, lock.Close())
	}
	return &Entry{path, lock}, nil
}

// stamp reads when an entry was made and how large it is. Its lock file holds that once it has been kept.
func (e *Entry) stamp() (made time.Time, size int64, kept bool) {
	var seconds int64
	text := make([]byte, 64)
	n, _ := e.lock.ReadAt(text, 0)
	_, err := fmt.Sscan(string(text[:n]), &seconds, &size)
	return time.Unix(seconds, 0), size, err == nil
}

// Clear empties the entry.
func (e *Entry) Clear() error {
	return errors.Join(e.lock.Truncate(0), tempdir.RemoveAll(e.Path), os.Mkdir(e.Path, 0o700))
}

// Take reads the record that an entry was kept with, and removes it, so that a run which is killed leaves none.
func Take[T any](e *Entry) (record T, found bool) {
	name := filepath.Join(e.Path, recordName)
	file, err := os.Open(name)
	if err != nil {
		return record, false
	}
	err = errors.Join(gob.NewDecoder(file).Decode(&record), file.Close(), os.Remove(name))
	return record, err == nil
}

// Keep leaves the entry for a later run, with a record of what it holds. size is that of its other files.
func Keep[T any](e *Entry, record T, size int64) error {
	made, _, kept := e.stamp()
	if !kept {
		made = time.Now()
	}
	file, err := os.OpenFile(filepath.Join(e.Path, recordName), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	err = gob.NewEncoder(file).Encode(record)
	if info, statErr := file.Stat(); statErr == nil {
		size += info.Size()
	}
	if err := errors.Join(err, file.Close(), e.lock.Truncate(0)); err != nil {
		return err
	}
	_, err = e.lock.WriteAt([]byte(strconv.FormatInt(made.Unix(), 10)+" "+strconv.FormatInt(size, 10)), 0)
	return err
}

// Close lets go of the entry, which is removed unless it was kept, and brings the cache back within its bounds.
func (e *Entry) Close() error {
	err := e.release(!e.hasRecord())
	trim(filepath.Dir(e.Path), MaxBytes, MaxEntries)
	return err
}

func (e *Entry) hasRecord() bool {
	_, err := os.Stat(filepath.Join(e.Path, recordName))
	return err == nil
}

func (e *Entry) release(remove bool) (err error) {
	if remove {
		if err = tempdir.RemoveAll(e.Path); err == nil {
			_ = os.Remove(e.lock.Name()) // Windows removes no open file.
		}
	}
	return errors.Join(err, e.lock.Close())
}

// trim keeps the entries that were used last. One that is in use is trimmed when it is closed.
func trim(root string, bytes int64, count int) {
	var locks []fs.FileInfo
	names, _ := os.ReadDir(root) // What cannot be listed cannot be removed.
	for _, name := range names {
		if info, err := name.Info(); err == nil && strings.HasSuffix(name.Name(), lockEnding) {
			locks = append(locks, info)
		}
	}
	slices.SortFunc(locks, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, lock := range locks {
		e, err := take(filepath.Join(root, strings.TrimSuffix(lock.Name(), lockEnding)))
		if err != nil {
			continue
		}
		made, size, kept := e.stamp()
		fits := kept && e.hasRecord() && time.Since(made) <= MaxAge && size <= bytes && count > 0
		if fits {
			bytes, count = bytes-size, count-1
		}
		_ = e.release(!fits)
	}
}
