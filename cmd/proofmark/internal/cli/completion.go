package cli

import (
	"github.com/spf13/cobra"
)

// addCompletion adds the command "completion", and has every flag that takes a DIR complete to folders.
// It comes after the root's output is set, which cobra reads at once.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		for _, name := range []string{"repo", "out"} {
			// Marking fails only where the command has no such flag.
			_ = command.MarkFlagDirname(name)
		}
		if command.Name() == "completion" {
			command.Example = `  source <(proofmark completion bash)
  proofmark completion zsh > "${fpath[1]}/_proofmark"
  proofmark completion fish > ~/.config/fish/completions/proofmark.fish`
		}
	}
}
