package cli

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"
)

func (a App) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			version := "(unknown)"
			if build, known := debug.ReadBuildInfo(); known {
				version = build.Main.Version
			}
			_, err := fmt.Fprintln(a.Stdout, "proofmark", version)
			return failure(err)
		},
	}
}
