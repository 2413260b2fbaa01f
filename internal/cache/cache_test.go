package cache

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func keep(t *testing.T, root, key string, size int64) {
	t.Helper()
	e, err := Open(root, key)
	must(t, err)
	must(t, errors.Join(Keep(e, key, size), e.Close()))
}

func has(root, key string) bool {
	_, err := os.Stat(filepath.Join(root, entriesFolder, key, recordName))
	return err == nil
}

func TestAnEntryIsOneRunsAtATime(t *testing.T) {
	root := t.TempDir()
	keep(t, root, "a", 0)
	e, err := Open(root, "a")
	must(t, err)
	if _, err := Open(root, "a"); !errors.Is(err, ErrBusy) {
		t.Errorf("a second run got %v", err)
	}
	if record, found := Take[string](e); !found || record != "a" {
		t.Errorf("got %q", record)
	}
	// A run that does not keep it again, as one that is killed, leaves nothing to trust.
	if must(t, e.Close()); has(root, "a") {
		t.Error("the entry is still there")
	}
}

func TestTheOldestGoWhenItIsFull(t *testing.T) {
	root := t.TempDir()
	for i, key := range []string{"old", "newer", "newest"} {
		keep(t, root, key, MaxBytes/3+1)
		used := time.Now().Add(time.Duration(i-9) * time.Minute)
		must(t, os.Chtimes(filepath.Join(root, entriesFolder, key+lockEnding), used, used))
	}
	keep(t, root, "huge", MaxBytes+1)
	if has(root, "old") || !has(root, "newer") || !has(root, "newest") || has(root, "huge") {
		t.Error("the wrong entries were kept")
	}
	if trim(filepath.Join(root, entriesFolder), MaxBytes, 1); has(root, "newer") || !has(root, "newest") {
		t.Error("the count is not bounded")
	}
}

func TestAnEntryGrowsOld(t *testing.T) {
	root := t.TempDir()
	keep(t, root, "a", 0)
	stamp := fmt.Sprint(time.Now().Add(-MaxAge-time.Hour).Unix(), 0)
	must(t, os.WriteFile(filepath.Join(root, entriesFolder, "a"+lockEnding), []byte(stamp), 0o600))
	e, err := Open(root, "a")
	must(t, err)
	defer e.Close()
	if _, found := Take[string](e); found {
		t.Error("an old entry was used")
	}
}

func TestNothingElseInTheFolderIsRemoved(t *testing.T) {
	root := t.TempDir()
	mine := filepath.Join(root, "Cargo.lock")
	must(t, os.WriteFile(mine, nil, 0o600))
	keep(t, root, "a", 0)
	_, err := os.Stat(mine)
	must(t, err)
}
