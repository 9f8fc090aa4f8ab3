package cli

import (
	"log/slog"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/desk"
	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/hermes"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/task"
)

// whichHermes is the Hermes that a desk command works on.
type whichHermes struct{ home, program string }

func (a *app) desk() *cobra.Command {
	var which whichHermes
	c := family("desk", "Be the backend of the DeskRPG app", a.deskServe(&which), a.deskMigrate(&which))
	c.PersistentFlags().StringVar(&which.home, "hermes-home", "", "the `DIR` of Hermes' gateway; HERMES_HOME or ~/.hermes if not given")
	c.PersistentFlags().StringVar(&which.program, "hermes", "", "the hermes `PROGRAM`; the one on PATH if not given")
	return c
}

func (a *app) deskHost(which *whichHermes) (*wire.Host, error) {
	homes, err := hermes.FindHomes(which.home)
	if err != nil {
		return nil, problem.From(err)
	}
	installation, err := hermes.Find(homes, which.program)
	return &wire.Host{Hermes: installation, State: a.home, Log: slog.New(slog.NewTextHandler(a.stderr, nil))}, err
}

func (a *app) deskServe(which *whichHermes) *cobra.Command {
	var listen, upstream string
	c := &cobra.Command{
		Use:   "serve",
		Short: "Serve DeskRPG's routes, and forward the rest to Hermes",
		Long: `Stands in front of Hermes' API server. In DeskRPG, add a gateway with the address
that this prints, and with the API_SERVER_KEY of Hermes' .env as its key.`,
		Example: "  tieout desk serve\n  tieout desk serve --listen 127.0.0.1:9000 --upstream http://127.0.0.1:8642",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			var gateway *url.URL
			if upstream != "" {
				var err error
				if gateway, err = url.Parse(upstream); err != nil || gateway.Host == "" || gateway.Scheme != "http" && gateway.Scheme != "https" {
					return usage("--upstream must be an address such as http://127.0.0.1:8642")
				}
			}
			host, err := a.deskHost(which)
			if err != nil {
				return err
			}
			defer host.Hermes.Close()
			ctx, stop := untilSignalled(c.Context())
			defer stop()
			server, err := desk.New(ctx, host, gateway)
			if err != nil {
				return err
			}
			listener, err := net.Listen("tcp", listen)
			if err != nil {
				return problem.New("cannot_listen", "%w", err).WithHint("choose another address with --listen")
			}
			defer listener.Close()
			if server.ForwardsTo(listener.Addr()) {
				return problem.New("cannot_listen", "%s is the address of Hermes' own API server", listener.Addr()).
					WithHint("move that with API_SERVER_PORT in %s, or choose another address with --listen", host.Hermes.Path(host.Hermes.Own, ".env"))
			}
			if err := a.announceDesk(host.Hermes, server, listener.Addr()); err != nil {
				return err
			}
			if err := server.Serve(ctx, listener); err != nil {
				return problem.From(err)
			}
			return nil
		},
	}
	c.Flags().StringVar(&listen, "listen", "127.0.0.1:8643", "the `ADDR` to listen on")
	c.Flags().StringVar(&upstream, "upstream", "", "the `URL` of Hermes' API server; from its settings if not given")
	return c
}

func (a *app) announceDesk(h *hermes.Installation, server *desk.Server, address net.Addr) error {
	own := "http://" + address.String() + "/"
	if a.json {
		return a.writeJSON(map[string]any{"url": own, "upstream": server.Upstream().Redacted(), "hermes": server.Version, "absent": server.Absent})
	}
	a.out.line(bold(own))
	a.out.line()
	a.out.line(plain("Add that address as a gateway in DeskRPG. Its key is API_SERVER_KEY in " + h.Path(h.Own, ".env") + "."))
	a.out.line(dim("Chats go to Hermes " + server.Version + " at " + server.Upstream().Redacted() + ". Ctrl-C stops this."))
	if _, err := os.Stat(filepath.Join(h.Root, task.Marker)); err != nil {
		a.out.line(plain("Start or restart Hermes' gateway now: until then, its chats cannot save artifacts or propose cards."))
	}
	if !h.Multiplexes() {
		a.out.line(plain("Only the profile " + h.Own + " is served. For all of them: hermes config set gateway.multiplex_profiles true"))
	}
	if len(server.Absent) > 0 {
		a.out.line(plain("This Hermes cannot support: " + strings.Join(server.Absent, ", ") + "."))
	}
	if tcp, ok := address.(*net.TCPAddr); ok && !tcp.IP.IsLoopback() {
		a.out.line(plain("Other machines can reach this address, and keys travel unencrypted. Keep it behind TLS or a tunnel."))
	}
	_ = a.out.flush() // a failure to write shows at the last flush
	return nil
}
