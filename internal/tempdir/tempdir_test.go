//go:build unix

package tempdir

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
)

func TestSweepTakesOnlyWhatAnEndedRunLeft(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	made := func() *Folder {
		f, err := Make("")
		scenariotest.Must(t, err)
		t.Cleanup(f.Abandon)
		scenariotest.WriteFile(t, f.Path, "deep/file", "")
		return f
	}
	live, dead, stuck, remote := made(), made(), made(), made()
	dead.Abandon()
	stuck.Abandon()
	remote.Abandon()
	scenariotest.Must(t, os.Chmod(dead.Path+"/deep", 0o500))
	remote.Machine += "-other"
	record, err := json.Marshal(remote.Record)
	scenariotest.Must(t, err)
	scenariotest.WriteFile(t, remote.Path, recordName, string(record))
	scenariotest.WriteFile(t, temp, "proofmark-123/deep/file", "")
	scenariotest.Must(t, os.CopyFS(temp+"/proofmark-copy", os.DirFS(live.Path)))

	var released []string
	Sweep(func(r Record) error {
		if released = append(released, r.ID); r.ID == stuck.ID {
			return errors.New("no engine")
		}
		return nil
	})
	if len(released) != 2 || !slices.Contains(released, dead.ID) || !slices.Contains(released, stuck.ID) {
		t.Errorf("released %v", released)
	}
	if _, err := os.Stat(dead.Path); err == nil {
		t.Error("the ended run's folder is still there")
	}
	for _, kept := range []string{live.Path, stuck.Path, remote.Path, temp + "/proofmark-123", temp + "/proofmark-copy"} {
		if _, err := os.Stat(filepath.Join(kept, "deep", "file")); err != nil {
			t.Error(err)
		}
	}
}
