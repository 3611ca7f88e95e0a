package cli

import "github.com/spf13/cobra"

func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.checkCommand(),
		a.auditCommand(),
		a.fixCommand(),
		a.snapshotCommand(),
		a.explainCommand(),
		a.diagnoseCommand(),
		a.whyCommand(),
	}
}
