//go:build !linux

package bench

import "os"

func forgetPeak() error { return nil }

func peakMiB(*os.ProcessState) float64 { return 0 }
