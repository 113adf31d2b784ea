package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/keyshift/keyshift/server"
)

// address is where the server listens.
type address struct {
	Addr string `default:"127.0.0.1:8080" env:"KEYSHIFT_ADDR" help:"Host and port to listen on."`
}

// localURL returns where a server that listens at hostPort is reached from the same machine.
func localURL(hostPort string) string {
	host, port, _ := net.SplitHostPort(hostPort)
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return "http://" + net.JoinHostPort(host, port)
}

type serveCommand struct {
	address
	database
	sizeLimit
	CacheSize byteSize `default:"512MiB" env:"KEYSHIFT_CACHE_SIZE" help:"Memory for uploads that are open."`
}

func (cmd *serveCommand) Run(ctx context.Context, c *console) (err error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cmd.Addr)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --addr", err)
	}
	defer listener.Close()
	db, err := cmd.open(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()

	log := slog.New(slog.NewTextHandler(c.err, nil))
	app := server.New(db, server.Options{MaxSize: int64(cmd.MaxSize), CacheSize: int64(cmd.CacheSize), Log: log})
	fmt.Fprintf(c.out, "Keyshift is at %s\nUploads are kept in %s\n", localURL(listener.Addr().String()), cmd.DB)
	return serve(ctx, listener, app, log)
}

// serve answers until ctx ends, and then lets running requests finish.
func serve(ctx context.Context, listener net.Listener, app http.Handler, log *slog.Logger) error {
	const grace = 30 * time.Second
	web := &http.Server{
		Handler: app, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	log.Info("shutting down")
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace)
	defer cancel()
	return web.Shutdown(ctx)
}

// healthCommand spares the container image a copy of curl.
type healthCommand struct{ address }

func (cmd *healthCommand) Run(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, localURL(cmd.Addr)+"/healthz", nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("the server answered %s", response.Status)
	}
	return nil
}
