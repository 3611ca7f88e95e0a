package cli

import (
	"github.com/spf13/cobra"

	"flinkvet/internal/inputs"
)

func (a *app) auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit [CLUSTER]",
		Short: "Check an installation with no job",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				a.in.FlinkHome = args[0]
			}
			if err := a.loadSettings(); err != nil {
				return err
			}
			c, err := a.in.Cluster(cmd.Context())
			if err != nil {
				return err
			}
			return a.finish(cmd, inputs.Judge([]inputs.Case{c}, a.check))
		},
	}
	a.targetFlags(cmd)
	a.reportFlags(cmd)
	return cmd
}
