package host

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/proofmark/proofmark/internal/tempdir"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

// findShell prefers the bash of Git for Windows: the one on the PATH is usually WSL's, which is another machine.
func findShell() (string, error) {
	if git, err := exec.LookPath("git"); err == nil {
		for _, up := range []string{`..\..`, `..\..\..`} {
			if bash, err := exec.LookPath(filepath.Join(git, up, "bin", "bash.exe")); err == nil {
				return bash, nil
			}
		}
	}
	return exec.LookPath("bash")
}

func room(dir string) (free uint64) {
	name, err := windows.UTF16PtrFromString(dir)
	if err != nil || windows.GetDiskFreeSpaceEx(name, &free, nil, nil) != nil {
		return sandbox.Unmeasured
	}
	return free
}

func platformEnv(home, temp string) []string {
	return []string{
		"USERPROFILE=" + home, "TEMP=" + temp, "TMP=" + temp,
		"APPDATA=" + filepath.Join(home, "AppData", "Roaming"), "LOCALAPPDATA=" + filepath.Join(home, "AppData", "Local"),
	}
}

func exitCode(state *os.ProcessState) int { return state.ExitCode() }

// changeTime is the modification time, as a listing on Windows tells no other.
func changeTime(_ string, info fs.FileInfo) (int64, error) {
	return info.ModTime().UnixNano(), nil
}

// family is a job object, which no process in it can leave.
type family struct {
	job windows.Handle
}

// Release has nothing to end, since a job's processes end with Proofmark.
func Release(tempdir.Record) error { return nil }

func startFamily(cmd *exec.Cmd, _ string) (*family, error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(cmd.Process.Pid))
	if err != nil {
		return nil, abandon(cmd, err)
	}
	defer windows.CloseHandle(process)
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, abandon(cmd, err)
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = windows.AssignProcessToJobObject(job, process)
	}
	if err != nil {
		_ = windows.CloseHandle(job)
		return nil, abandon(cmd, err)
	}
	return &family{job: job}, nil
}

func (f *family) kill() error {
	defer windows.CloseHandle(f.job)
	return windows.TerminateJobObject(f.job, 1)
}
