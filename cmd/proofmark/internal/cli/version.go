package cli

import (
	"cmp"
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// releaseVersion is set by the linker in a release build.
var releaseVersion string

func (a App) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  proofmark version",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			version := cmp.Or(releaseVersion, "(unknown)")
			if build, known := debug.ReadBuildInfo(); known && releaseVersion == "" {
				version = build.Main.Version
			}
			_, err := fmt.Fprintln(a.Stdout, "proofmark", version)
			return failure(err)
		},
	}
}
