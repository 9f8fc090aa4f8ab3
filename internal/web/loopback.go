package web

import (
	"net"
	"net/http"
	"slices"
	"strconv"

	"github.com/tieout/tieout/internal/problem"
)

var localhost = []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback}

func isLocalhost(ip net.IP) bool { return slices.ContainsFunc(localhost, ip.Equal) }

// listen takes "", a port, or a loopback host and a port.
func listen(address string) ([]net.Listener, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = "", address
	}
	if port == "" {
		port = "0"
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return nil, problem.New("usage", "%q is not an address to listen on; write it as 127.0.0.1:8080", address)
	}
	ip := net.ParseIP(host)
	if host == "" || host == "localhost" {
		ip = localhost[0]
	}
	if !ip.IsLoopback() {
		return nil, problem.New("not_loopback", "%s could be reached from other machines, and tieout listens only on this one", address).
			WithHint("use 127.0.0.1:%s; from another machine, forward that same port with ssh -L", port)
	}
	for tries := 5; ; tries-- {
		listeners, err := listenOn(ip, port)
		if err == nil {
			return listeners, nil
		}
		if port != "0" || tries == 0 {
			return nil, problem.New("cannot_listen", "%w", err).WithHint("choose another port with --listen, or leave it out for a free one")
		}
	}
}

// listenOn holds the port on both of localhost's addresses. A browser may try
// either, and whoever held the other would be handed the sign-in code.
func listenOn(ip net.IP, port string) ([]net.Listener, error) {
	first, err := listenAt(ip, port)
	if err != nil || !isLocalhost(ip) {
		return []net.Listener{first}, err
	}
	other := localhost[1-slices.IndexFunc(localhost, ip.Equal)]
	second, err := listenAt(other, strconv.Itoa(first.Addr().(*net.TCPAddr).Port))
	if err == nil {
		return []net.Listener{first, second}, nil
	}
	probe, errProbe := listenAt(other, "0")
	if errProbe != nil { // the machine does not have that address, so nobody holds it
		return []net.Listener{first}, nil
	}
	_, _ = probe.Close(), first.Close()
	return nil, err
}

func listenAt(ip net.IP, port string) (net.Listener, error) {
	return net.Listen("tcp", net.JoinHostPort(ip.String(), port))
}

// guarded refuses a request that names another host, as one does after DNS
// rebinding, or that comes from a page at another origin.
func (s *Server) guarded(next http.Handler) http.Handler {
	port := strconv.Itoa(s.bound().Port)
	hosts := []string{s.URL().Host}
	for _, listener := range s.listeners {
		hosts = append(hosts, listener.Addr().String())
	}
	if port == "80" { // which browsers leave out
		hosts = append(hosts, s.URL().Hostname())
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Cache-Control", "no-store")
		header.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("X-Content-Type-Options", "nosniff")
		switch origin := r.Header.Get("Origin"); {
		case !slices.Contains(hosts, r.Host):
			reply(w, nil, problem.New("wrong_host", "this is not the address of tieout").WithHint("use %s", s.URL()))
		case origin != "" && origin != "http://"+r.Host:
			reply(w, nil, problem.New("wrong_origin", "a page from another address may not call tieout"))
		default:
			next.ServeHTTP(w, r)
		}
	})
}
