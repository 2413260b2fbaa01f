// Package tempdir makes temporary folders that a later run can clear if this one is killed. Each holds a record, on
// which its maker keeps a lock that the system releases however the process ends.
package tempdir

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	prefix     = "proofmark-"
	recordName = ".proofmark-owner"
)

// Record tells a folder of Proofmark's from one that looks like it, and names what else belongs to it.
type Record struct {
	Path    string `json:"path"`
	Machine string `json:"machine"`
	// ID is random. Processes and containers that belong to the folder carry it.
	ID string `json:"id"`
	// Engine is the id of the Docker engine that has those containers, if there are any.
	Engine string `json:"engine,omitempty"`
}

// Folder is a temporary folder that this process holds.
type Folder struct {
	Record
	lock *os.File
}

// Make makes a folder, whose Path has no link in it. engine may be empty.
func Make(engine string) (*Folder, error) {
	temp, err := filepath.Abs(os.TempDir())
	if err != nil {
		return nil, err
	}
	// Commands see the real path, which on macOS is not the one in TMPDIR.
	if temp, err = filepath.EvalSymlinks(temp); err != nil {
		return nil, err
	}
	f := &Folder{Record: Record{Machine: machine(), ID: rand.Text(), Engine: engine}}
	if f.Path, err = os.MkdirTemp(temp, prefix); err != nil {
		return nil, err
	}
	f.lock, err = os.OpenFile(filepath.Join(f.Path, recordName), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	// On a file system without locks the record stays empty, so that no other run takes the folder for abandoned.
	if err == nil && TryLock(f.lock) {
		err = json.NewEncoder(f.lock).Encode(f.Record)
	}
	if err != nil {
		return nil, errors.Join(err, f.Remove())
	}
	return f, nil
}

// Empty makes a folder with nothing in it, not even the record.
func Empty() (dir string, remove func() error, err error) {
	f, err := Make("")
	if err != nil {
		return "", nil, err
	}
	dir = filepath.Join(f.Path, "files")
	if err := os.Mkdir(dir, 0o700); err != nil {
		return "", nil, errors.Join(err, f.Remove())
	}
	return dir, f.Remove, nil
}

// machine keeps runs apart that share a folder over the network, where locks may not reach.
func machine() string {
	name, _ := os.Hostname()
	return name
}

// Remove deletes the folder. The record goes last, so that a later run can finish the job.
func (f *Folder) Remove() error {
	entries, _ := os.ReadDir(f.Path) // What cannot be listed shows below.
	var errs []error
	for _, entry := range entries {
		if entry.Name() != recordName {
			errs = append(errs, RemoveAll(filepath.Join(f.Path, entry.Name())))
		}
	}
	f.Abandon()
	if err := errors.Join(errs...); err != nil {
		return err
	}
	return RemoveAll(f.Path)
}

// Abandon leaves the folder to a later run.
func (f *Folder) Abandon() {
	_ = f.lock.Close()
}

// Sweep removes this user's folders whose run has ended, each once release has ended what else belongs to it. What
// fails is left for the next sweep.
func Sweep(release func(Record) error) {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		if f := adopt(filepath.Join(os.TempDir(), entry.Name())); f != nil {
			if release(f.Record) == nil {
				_ = f.Remove()
			}
			f.Abandon()
		}
	}
}

// adopt takes over a folder if it is certain that a run made it there and has ended.
func adopt(dir string) *Folder {
	const longestRecord = 16 << 10
	name := filepath.Join(dir, recordName)
	folder, err := os.Lstat(dir)
	if err != nil || !isMine(folder) {
		return nil
	}
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() || !isMine(info) {
		return nil
	}
	lock, err := os.OpenFile(name, os.O_RDWR, 0)
	if err != nil {
		return nil
	}
	// The maker writes after it has locked, so reading first keeps this from taking the lock of a new folder.
	f := &Folder{lock: lock}
	if json.NewDecoder(io.LimitReader(lock, longestRecord)).Decode(&f.Record) == nil && f.ID != "" && f.Machine == machine() {
		if recorded, err := os.Lstat(f.Path); err == nil && os.SameFile(recorded, folder) && TryLock(lock) {
			return f
		}
	}
	f.Abandon()
	return nil
}

// Unlock lets the owner list and change a folder. It leaves anything else as it is.
func Unlock(name string, info fs.FileInfo) error {
	if !info.IsDir() || info.Mode()&0o700 == 0o700 {
		return nil
	}
	return os.Chmod(name, info.Mode()|0o700)
}

// RemoveAll is os.RemoveAll for trees with read-only folders, such as Go's module cache.
func RemoveAll(top string) error {
	if os.RemoveAll(top) == nil {
		return nil
	}
	// What cannot be unlocked shows in the second attempt's error.
	_ = filepath.WalkDir(top, func(name string, _ fs.DirEntry, _ error) error {
		if info, err := os.Lstat(name); err == nil {
			_ = Unlock(name, info)
		}
		return nil
	})
	return os.RemoveAll(top)
}
