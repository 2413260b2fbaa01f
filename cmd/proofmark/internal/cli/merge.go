package cli

import (
	"github.com/spf13/cobra"

	"github.com/proofmark/proofmark/verify"
)

func (a App) mergeCommand() *cobra.Command {
	var to destination
	command := &cobra.Command{
		Use:   "merge FILE...",
		Short: "Join the results of all shards into one verdict",
		Example: `  proofmark verify --shard 1/2 --format json > 1.json
  proofmark verify --shard 2/2 --format json > 2.json
  proofmark merge 1.json 2.json`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, files []string) error {
			return a.deliver(verify.Merge(verify.MergeOptions{Files: files}), to)
		},
	}
	to.addFlags(command)
	return command
}
