package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/alecthomas/kong"
)

// The exit codes.
const (
	exitOK      = 0
	exitError   = 1
	exitFinding = 2
)

// errFinding ends a command that found something which its gate stops. The command has said what.
var errFinding = errors.New("the gate stops a finding")

type commands struct {
	Serve    serveCommand    `cmd:"" default:"withargs" help:"Serve the web app. This is what keyshift does without a command."`
	Open     openCommand     `cmd:"" help:"Show a plan in the browser, starting a server on this machine if none runs."`
	Explain  explainCommand  `cmd:"" help:"Print the summary of a plan, with its findings."`
	Fix      fixCommand      `cmd:"" help:"Write the patch to your own files that cures the findings of a plan."`
	WhatIf   whatIfCommand   `cmd:"" name:"whatif" help:"Predict the plan for other values of the variables, without running it."`
	Refactor refactorCommand `cmd:"" help:"Predict and write a refactor to for_each."`
	Compare  compareCommand  `cmd:"" help:"Compare two plans or states, object by object."`
	Upload   uploadCommand   `cmd:"" help:"Redact files here, send them to a server, and print the link."`
	Withdraw withdrawCommand `cmd:"" help:"Mark the review comment as outdated, before a plan that may fail."`
	Token    tokenCommands   `cmd:"" help:"Create, list and revoke tokens."`
	Backup   backupCommand   `cmd:"" help:"Copy the database. This is safe while the server runs."`
	Version  versionCommand  `cmd:"" help:"Print the version."`
	Health   healthCommand   `cmd:"" help:"Exit with 0 if the server at --addr is healthy."`
}

// console is where a command reads and writes.
type console struct {
	in       io.Reader
	out, err io.Writer
}

// run runs one command line, and returns its exit code.
func run(ctx context.Context, args []string, c *console) (code int) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintf(c.err, "keyshift: internal error: %v. Please report it.\n", cause)
			code = exitError
		}
	}()
	helped := false
	parser := kong.Must(&commands{},
		kong.Name("keyshift"), kong.Description("See what a Terraform or OpenTofu plan does to your disks and servers."),
		kong.Writers(c.out, c.err), kong.Exit(func(int) { helped = true }), kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(c))
	command, err := parser.Parse(args)
	if helped {
		return exitOK
	}
	if err != nil {
		fmt.Fprintf(c.err, "keyshift: %v\nSee keyshift --help.\n", err)
		return exitError
	}
	return c.end(command.Run())
}

// end prints each error that a command ended with, and returns the exit code. A finding wins over a failure to tell of it.
func (c *console) end(err error) int {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		code := exitOK
		for _, each := range joined.Unwrap() {
			code = max(code, c.end(each))
		}
		return code
	}
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errFinding):
		return exitFinding
	default:
		fmt.Fprintf(c.err, "keyshift: %v\n", err)
		return exitError
	}
}
