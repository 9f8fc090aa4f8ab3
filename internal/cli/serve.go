package cli

import (
	"context"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/tieout/tieout/internal/approval"
	"github.com/tieout/tieout/internal/desktop"
	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/project"
	"github.com/tieout/tieout/internal/web"
)

// serving is how the web interface is to be run.
type serving struct {
	listen           string
	noOpen, embedded bool
}

func (a *app) serve() *cobra.Command {
	var how serving
	var describe bool
	c := &cobra.Command{
		Use:   "serve",
		Short: "Open the web interface, and serve the HTTP API",
		Long: `Serves the interface to this machine alone, and opens it in your browser. The
address that it prints signs one browser in, once. Double-clicking the program
does the same.`,
		Example: "  tieout serve\n  tieout serve --listen 127.0.0.1:8080 --no-open",
		Args:    takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			if describe {
				return a.writeJSON(web.OpenAPI())
			}
			return a.runServer(c.Context(), c.InOrStdin(), how)
		},
	}
	c.Flags().StringVar(&how.listen, "listen", "", "the loopback `ADDR` to listen on; a free port if not given")
	c.Flags().BoolVar(&how.noOpen, "no-open", false, "do not open the browser")
	c.Flags().BoolVar(&how.embedded, "embedded", false, "for a program that shows the page: print an agent's token as JSON, and end with standard input")
	c.Flags().BoolVar(&describe, "openapi", false, "print the API's description, and serve nothing")
	return c
}

func (a *app) runServer(ctx context.Context, stdin io.Reader, how serving) error {
	if a.dir != "" {
		if _, err := project.Folder(a.dir); err != nil {
			return err
		}
	}
	server, err := web.New(how.listen, ops.Session{
		Home: a.home, Dir: a.dir, Caller: approval.Decider{Name: userName(), Channel: "web", Assurance: approval.Local},
	})
	if err != nil {
		return err
	}
	ctx, stop := untilSignalled(ctx)
	defer stop()
	switch {
	case how.embedded:
		err = a.writeJSON(map[string]string{"url": server.URL().String(), "token": server.AgentToken()})
		go func() {
			_, _ = io.Copy(io.Discard, stdin)
			stop()
		}()
	case a.json:
		err = a.writeJSON(map[string]string{"url": server.URL().String(), "sign_in": server.SignInAddress().String()})
	case a.doubleClicked && a.keyboard == nil:
		// Nothing is printed: with no window, the output goes to a log, or to a program that only looked like a file manager.
		err = desktop.Browse(server.SignInAddress())
		go stopWhenIdle(server, stop)
	default:
		a.invite(server, how)
		if a.keyboard != nil {
			go a.inviteOnEnter(server, how)
		}
	}
	if err != nil {
		return err
	}
	return server.Serve(ctx)
}

func (a *app) invite(server *web.Server, how serving) {
	address := server.SignInAddress()
	a.out.line(bold(address.String()))
	a.out.line()
	if !how.noOpen && desktop.Browse(address) == nil {
		a.out.line(plain("tieout is opening in your browser. If it does not, go to the address above."))
	} else {
		a.out.line(plain("Go to the address above in a browser on this machine."))
	}
	a.out.line(dim("It signs you in once. Leave this running while you work; Ctrl-C stops it."))
	if a.keyboard != nil {
		a.out.line(dim("Press Enter for a new address."))
	}
	_ = a.out.flush() // a failure to write shows at the last flush
}

// inviteOnEnter has a printer of its own, since it runs beside the command.
func (a *app) inviteOnEnter(server *web.Server, how serving) {
	beside := &app{out: newPrinter(a.stdout), keyboard: a.keyboard}
	for {
		if _, err := a.keyboard.ReadString('\n'); err != nil {
			return
		}
		beside.invite(server, how)
	}
}

// stopWhenIdle ends a server that has no window to close. An open page calls at least once a minute.
func stopWhenIdle(server *web.Server, stop func()) {
	for server.Idle() < 30*time.Minute {
		time.Sleep(time.Minute)
	}
	stop()
}
