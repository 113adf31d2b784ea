package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/keyshift/keyshift/server"
	"github.com/keyshift/keyshift/store"
)

type serveCommand struct {
	address
	database
	reading
	BaseURL      string   `name:"base-url" env:"KEYSHIFT_BASE_URL" placeholder:"URL" help:"Where users reach the server, such as https://tools.example.com/keyshift. It turns sign-in on."`
	Private      bool     `env:"KEYSHIFT_PRIVATE" help:"Ask for a sign-in to read an upload too, even with its link."`
	Retention    period   `env:"KEYSHIFT_RETENTION" placeholder:"30d" help:"Delete uploads after this long. By default they are kept."`
	CacheSize    byteSize `default:"512MiB" env:"KEYSHIFT_CACHE_SIZE" help:"Memory for uploads that are open."`
	LargeUploads uint8    `default:"1" env:"KEYSHIFT_LARGE_UPLOADS" help:"How many files above 48 MiB are received at once, and how many are opened."`
	UploadRate   uint32   `default:"600" env:"KEYSHIFT_UPLOAD_RATE" help:"Uploads a minute for each token or user."`
	Patience     period   `default:"30s" env:"KEYSHIFT_PATIENCE" help:"How long a client may stall, and a request may wait for its turn."`
	LogFormat    string   `enum:"text,json" default:"text" env:"KEYSHIFT_LOG_FORMAT" help:"One of: ${enum}."`
	OIDC         struct {
		Issuer       string   `env:"ISSUER" placeholder:"URL" help:"The identity provider."`
		ClientID     string   `name:"client-id" env:"CLIENT_ID" placeholder:"ID" help:"This server's client id there."`
		ClientSecret string   `env:"CLIENT_SECRET" placeholder:"SECRET" help:"Its secret. Prefer the variable."`
		Domains      []string `env:"DOMAINS" placeholder:"DOMAIN" help:"Let in verified addresses of these domains."`
		Groups       []string `env:"GROUPS" placeholder:"GROUP" help:"Let in members of these groups."`
		GroupsClaim  string   `env:"GROUPS_CLAIM" default:"groups" help:"The claim that lists the groups, such as cognito:groups or realm_access.roles."`
		Scopes       []string `env:"SCOPES" default:"email,profile" help:"Scopes beside openid. Some providers need groups here."`
	} `embed:"" prefix:"oidc-" envprefix:"KEYSHIFT_OIDC_" group:"Single sign-on"`
}

// period is a duration flag that also takes days.
type period time.Duration

func (p *period) UnmarshalText(text []byte) error {
	d, err := time.ParseDuration(string(text))
	if days, ok := strings.CutSuffix(string(text), "d"); ok {
		var n uint64
		n, err = strconv.ParseUint(days, 10, 16)
		d = time.Duration(n) * 24 * time.Hour
	}
	if len(text) > 0 && (err != nil || d < 0) {
		return fmt.Errorf("%q is no period; write it as 30d, 12h or 45s", text)
	}
	*p = period(d)
	return nil
}

// webURL parses a flag that names a server.
func webURL(flag, text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || u.RawQuery+u.Fragment != "" {
		return nil, fmt.Errorf("%s must be a URL such as https://keyshift.example.com, with no credentials or query", flag)
	}
	return u, nil
}

func (cmd *serveCommand) options(c *console) (o server.Options, err error) {
	o = server.Options{
		Private:       cmd.Private,
		StrictSecrets: cmd.StrictSecrets,
		MaxSize:       int64(cmd.MaxSize),
		CacheSize:     int64(cmd.CacheSize),
		LargeUploads:  int(cmd.LargeUploads),
		UploadRate:    int(cmd.UploadRate),
		Patience:      time.Duration(cmd.Patience),
		Log:           slog.New(slog.NewTextHandler(c.err, nil)),
	}
	if cmd.LogFormat == "json" {
		o.Log = slog.New(slog.NewJSONHandler(c.err, nil))
	}
	if cmd.BaseURL != "" {
		o.BaseURL, err = webURL("--base-url", cmd.BaseURL)
		if err != nil {
			return o, err
		}
	}
	switch id := cmd.OIDC; {
	case id.Issuer+id.ClientID+id.ClientSecret == "" && len(id.Domains)+len(id.Groups) == 0:
	case id.Issuer == "" || id.ClientID == "" || o.BaseURL == nil:
		return o, errors.New("single sign-on needs --oidc-issuer, --oidc-client-id and --base-url")
	case len(id.Domains)+len(id.Groups) == 0:
		return o, errors.New("single sign-on would let in everyone with an account; limit it with --oidc-domains or --oidc-groups")
	default:
		o.OIDC = &server.OIDC{
			Issuer: id.Issuer, ClientID: id.ClientID, ClientSecret: id.ClientSecret, Scopes: id.Scopes,
			Domains: id.Domains, Groups: id.Groups, GroupsClaim: id.GroupsClaim,
		}
	}
	return o, nil
}

func (cmd *serveCommand) Run(ctx context.Context, c *console) (err error) {
	options, err := cmd.options(c)
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cmd.Addr)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --addr", err)
	}
	defer listener.Close()
	options.Exposed = !listener.Addr().(*net.TCPAddr).IP.IsLoopback()
	db, err := cmd.open(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	db.Retention = time.Duration(cmd.Retention)

	fmt.Fprintf(c.out, "Keyshift is at %s\nUploads are kept in %s\n", cmp.Or(cmd.BaseURL, localURL(listener.Addr().String())), cmd.DB)
	if options.NeedsSignIn() && options.OIDC == nil {
		if err := firstToken(ctx, db, c); err != nil {
			return err
		}
	}
	app := server.New(db, options)
	var upkeep sync.WaitGroup
	defer upkeep.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	upkeep.Go(func() { app.Maintain(ctx) })
	return serve(ctx, listener, app, options.Log)
}

// firstToken gives a server that nobody could sign in to its first token. Revoking that one makes no other.
func firstToken(ctx context.Context, db *store.Store, c *console) error {
	if tokens, err := db.Tokens(ctx); err != nil || slices.ContainsFunc(tokens, func(t store.Token) bool { return !t.UploadOnly }) {
		return err
	}
	secret, err := db.CreateToken(ctx, "admin", false)
	if err == nil {
		fmt.Fprintf(c.out, "Sign in with this admin token. It is shown only this once:\n%s\n", secret)
	}
	return err
}

// serve answers until ctx ends, and then lets running requests finish.
func serve(ctx context.Context, listener net.Listener, app http.Handler, log *slog.Logger) error {
	const grace = 30 * time.Second
	web := &http.Server{
		Handler: app, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, WriteTimeout: 30 * time.Minute,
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
	if web.Shutdown(ctx) == nil {
		return nil
	}
	log.Warn("cutting off the requests that still run")
	return web.Close()
}
