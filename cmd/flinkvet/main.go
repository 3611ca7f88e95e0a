// Command flinkvet says whether a Flink job will link on a cluster, and what to change if it will not.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"flinkvet/internal/cli"
)

func main() {
	tuneCollector()
	// A closed pipe becomes a write error, so that temporary files are still removed.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // A second interrupt ends the process at once.
	os.Exit(cli.Run(ctx, os.Args[1:], os.Environ(), os.Stdin, os.Stdout, os.Stderr))
}
