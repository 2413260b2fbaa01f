package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/proofmark/proofmark/cmd/proofmark/internal/demo"
	"github.com/proofmark/proofmark/verify"
)

func (a App) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "demo",
		Short:   "Verify an honest, a half-tested and a faked sample pull request (needs Go and git)",
		Example: "  proofmark demo",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			for i, sample := range demo.Samples {
				fmt.Fprintf(a.Stdout, "=== Pull request %d of %d\n%s\n\n", i+1, len(demo.Samples), sample.Story)
				var options verify.Options
				line := a.watch(&options)
				result, err := sample.Verify(command.Context(), options)
				line.close()
				if err != nil {
					return failure(err)
				}
				if err := a.show(result, "text"); err != nil {
					return failure(err)
				}
				if result.Verdict != sample.Deserves {
					return failure(fmt.Errorf("the sample deserves the verdict %q, not %q", sample.Deserves, result.Verdict))
				}
				fmt.Fprintln(a.Stdout)
			}
			return nil
		},
	}
}
