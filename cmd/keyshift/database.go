package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/keyshift/keyshift/store"
)

// database is the flag of every command that uses the store.
type database struct {
	DB string `name:"db" env:"KEYSHIFT_DB" placeholder:"PATH" help:"The SQLite file. By default keyshift/keyshift.db in your data folder."`
}

func (d *database) locate() error {
	if d.DB != "" {
		return nil
	}
	folder, err := dataFolder()
	if err != nil {
		return fmt.Errorf("finding your data folder: %w; name a file with --db", err)
	}
	d.DB = filepath.Join(folder, "keyshift", "keyshift.db")
	return nil
}

func (d *database) open(ctx context.Context) (*store.Store, error) {
	if err := d.locate(); err != nil {
		return nil, err
	}
	return store.Open(ctx, d.DB)
}

func dataFolder() (string, error) {
	if folder := cmp.Or(os.Getenv("XDG_DATA_HOME"), os.Getenv("LocalAppData")); folder != "" {
		return folder, nil
	}
	if runtime.GOOS == "darwin" {
		return os.UserConfigDir() // ~/Library/Application Support
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

// withExisting is with, for a task that makes no sense on a new database.
func (d *database) withExisting(ctx context.Context, task func(*store.Store) error) error {
	if err := d.locate(); err != nil {
		return err
	}
	if _, err := os.Stat(d.DB); err != nil {
		return fmt.Errorf("%w; name the server's database with --db", err)
	}
	return d.with(ctx, task)
}

// with opens the store for one task.
func (d *database) with(ctx context.Context, task func(*store.Store) error) error {
	db, err := d.open(ctx)
	if err != nil {
		return err
	}
	return errors.Join(task(db), db.Close())
}
