// Package testneed lets a test say what it needs beyond Go and git. Without it the test skips with the reason, or
// fails when PROOFMARK_TEST_ALL is set, as it is in CI.
package testneed

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Missing skips the test, or fails it where nothing may be skipped.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("PROOFMARK_TEST_ALL") != "" {
		t.Fatalf("needs %s, and PROOFMARK_TEST_ALL forbids skipping", what)
	}
	t.Skipf("needs %s", what)
}

// Programs needs each program on the PATH.
func Programs(t testing.TB, names ...string) {
	t.Helper()
	for _, name := range names {
		if _, err := exec.LookPath(name); err != nil {
			Missing(t, "the program "+name)
		}
	}
}

// Image needs a Docker engine that has the image.
func Image(t testing.TB, name string) {
	t.Helper()
	if exec.CommandContext(t.Context(), "docker", "image", "inspect", name).Run() != nil {
		Missing(t, "a Docker engine with the image "+name+", which .ci/images builds")
	}
}

// Root is the project's top folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Shared needs a path in the folder of samples beside the project, and returns it.
func Shared(t testing.TB, path string) string {
	t.Helper()
	full := filepath.Join(Root(), "..", "shared", path)
	if _, err := os.Stat(full); err != nil {
		Missing(t, "../shared/"+path)
	}
	return full
}
