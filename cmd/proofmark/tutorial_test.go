package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/testneed"
)

var tutorialBlock = regexp.MustCompile("(?ms)^```(sh|text)\n(.*?)^```$")

// Each sh block runs in turn, and must print every line of the text block that follows it.
func TestTutorial(t *testing.T) {
	t.Parallel()
	testneed.Programs(t, "sh", "seq")
	page, err := os.ReadFile("../../docs/getting-started.md")
	if err != nil {
		t.Fatal(err)
	}
	dir, printed, expectations := t.TempDir(), "", 0
	for _, block := range tutorialBlock.FindAllStringSubmatch(string(page), -1) {
		if block[1] == "sh" {
			shell := exec.CommandContext(t.Context(), "sh", "-ec", block[2])
			shell.Dir, shell.Env = dir, append(os.Environ(), gitIdentity...)
			out, err := shell.CombinedOutput()
			if printed = string(out); err != nil {
				t.Fatalf("%s\nended with %v:\n%s", block[2], err, printed)
			}
			continue
		}
		for line := range strings.Lines(block[2]) {
			if expectations++; !strings.Contains(printed, strings.TrimSpace(line)) {
				t.Fatalf("no %q in:\n%s", line, printed)
			}
		}
	}
	if expectations == 0 {
		t.Error("the page shows no output")
	}
}
