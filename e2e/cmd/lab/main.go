// Command lab fetches what the end-to-end cases need, builds them, and runs them on real clusters.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"strings"

	"flinkvet/e2e/lab"
	"flinkvet/e2e/lab/sandbox"
	"flinkvet/internal/shellword"
)

var errUsage = errors.New(`usage:
  lab home VERSION   print the path of a stock Flink installation
  lab jdk RELEASE    print the JAVA_HOME of a Java release
  lab jar G:A:V      print the path of a Maven artifact
  lab hadoop         print a Hadoop class path
  lab build CASES    lay out each variant; print its folder and flinkvet's arguments
  lab run CASES      submit each variant to a real cluster and compare with its record
CASES are folders, case files or FILE@VARIANT`)

func main() {
	sandbox.Serve()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "lab:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, arguments []string) error {
	if len(arguments) == 0 {
		return errUsage
	}
	l, err := lab.Open()
	if err != nil {
		return err
	}
	switch verb, rest := arguments[0], arguments[1:]; {
	case verb == "home" && len(rest) == 1:
		return show(l.FlinkHome(ctx, rest[0]))
	case verb == "jdk" && len(rest) == 1:
		release, err := strconv.Atoi(rest[0])
		if err != nil {
			return fmt.Errorf("%q is not a Java release such as 17", rest[0])
		}
		return show(l.JavaHome(ctx, release))
	case verb == "jar" && len(rest) == 1:
		return show(l.Artifact(ctx, rest[0]))
	case verb == "hadoop" && len(rest) == 0:
		return show(l.HadoopClasspath(ctx))
	case verb == "build" && len(rest) > 0:
		return eachLayout(ctx, l, rest, showArguments)
	case verb == "run" && len(rest) > 0:
		return eachLayout(ctx, l, rest, func(layout lab.Layout) error { return confirm(ctx, l, layout) })
	}
	return errUsage
}

func show(line string, err error) error {
	if err == nil {
		_, err = fmt.Println(line)
	}
	return err
}

// eachLayout carries on past a variant that fails, and returns every failure.
func eachLayout(ctx context.Context, l lab.Lab, selectors []string, visit func(lab.Layout) error) error {
	variants, err := lab.Load(selectors...)
	failures := []error{err}
	for _, variant := range variants {
		layout, err := l.Build(ctx, variant)
		if err == nil {
			err = visit(layout)
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

func showArguments(layout lab.Layout) error {
	words := []string{shellword.Quote(layout.Dir)}
	for _, word := range layout.Arguments() {
		words = append(words, shellword.Quote(word))
	}
	return show(strings.Join(words, " "), nil)
}

func confirm(ctx context.Context, l lab.Lab, layout lab.Layout) error {
	outcome, err := l.Submit(ctx, layout)
	if err != nil {
		return err
	}
	if outcome.Confirms(layout.Record) {
		return show(fmt.Sprintf("confirmed %s: %s", layout.Name, outcome), nil)
	}
	fmt.Printf("DIFFERS %s: %s\n", layout.Name, outcome)
	return fmt.Errorf("%s differs from its record", layout.Name)
}
