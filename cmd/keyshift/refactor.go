package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/keyshift/keyshift/internal/present/render"
	"github.com/keyshift/keyshift/internal/refactor"
)

type refactorCommand struct {
	File     string   `arg:"" help:"A saved plan, a plan or state as JSON, or - for standard input."`
	Resource []string `required:"" sep:"none" placeholder:"ADDR" help:"The resource or module call to key anew. Repeat it to merge resources of one type."`
	Key      string   `placeholder:"TEMPLATE" help:"The new key, such as '{tags.Name}'. By default that of the least harmful route."`
	Into     string   `placeholder:"NAME" help:"A new name for the resource."`
	Without  []string `sep:"none" placeholder:"ADDR" help:"A member of the family to leave as it is."`
	Remove   []string `sep:"none" placeholder:"ADDR" help:"An instance that is no longer wanted, by address, name, IP or id."`
	Add      string   `placeholder:"KEY" help:"The key of one more instance."`
	At       uint16   `placeholder:"N" help:"Its place in the list, from 1. By default the end."`
	KeepBoth bool     `help:"Keep what the plan destroys, beside what it creates."`
	Pin      bool     `help:"Let existing objects keep what follows position: host, slot, zone, subnet, range and name. Without --key, this is chosen for you."`
	Format   string   `enum:"text,json,patch,moved,hcl,sh,powershell,count-sh,count-powershell,import-sh,import-powershell" default:"text" help:"One of: ${enum}."`
	withSources
}

func (cmd *refactorCommand) Run(ctx context.Context, c *console) error {
	s, err := cmd.readOne(ctx, c, cmd.File)
	if err != nil {
		return err
	}
	r, err := refactor.Explore(ctx, refactor.Analyze(s), refactor.Request{
		Resources: cmd.Resource, Into: cmd.Into, Key: cmd.Key, Without: cmd.Without, Remove: cmd.Remove, Add: cmd.Add, At: int(cmd.At),
		KeepBoth: cmd.KeepBoth, Pin: cmd.Pin,
	})
	if err != nil {
		return err
	}
	switch cmd.Format {
	case "json":
		return render.JSON(c.out, r.Report()) // Like the API, it answers a bad key with its problems.
	case "patch":
		f, err := r.Patch()
		if err != nil {
			return err
		}
		if f.IsEmpty() {
			return fmt.Errorf("no patch is offered. %s", render.Reason(f.Remaining[0]))
		}
		return printPatch(c, f)
	case "text":
		text := render.RefactorText(r, s.Kind)
		if f, err := r.Patch(); err == nil && (!f.IsEmpty() || !r.GainsNothing) {
			text += render.PatchOfRefactor(f)
		}
		_, err = io.WriteString(c.out, text)
		return errors.Join(err, r.CheckFormat("hcl"))
	}
	if err := r.CheckFormat(cmd.Format); err != nil {
		return err
	}
	if _, err := io.WriteString(c.err, render.Warnings(r.WarningsFor(cmd.Format))); err != nil {
		return err
	}
	_, err = io.WriteString(c.out, r.File(cmd.Format))
	return err
}
