package desk

import (
	"cmp"
	"net/url"
	"os"
	"strings"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/hermes"
)

// contractVersion is the version of the plugin whose routes these are. The app compares it, so it is not tieout's own.
const contractVersion = "0.16.0"

func (s *Server) info(r *wire.Request) (any, error) {
	homes := s.host.Hermes.Homes
	config, _ := homes.Config(homes.Own) // the app must be able to connect, to show that it is unreadable
	routes, capabilities := []string{}, []string{}
	info := wire.Object{
		"plugin": "deskrpg", "version": contractVersion, "worker_plugin": nil,
		"timezone": wire.OrNull(timezone(homes, config)), "dashboard_url": wire.OrNull(dashboard(homes, config)),
	}
	for _, group := range s.groups {
		capabilities = append(capabilities, group.Capabilities...)
		for _, route := range group.Routes {
			routes = append(routes, route.Pattern)
		}
		if group.Info != nil {
			group.Info(r.Context(), info)
		}
	}
	info["routes"], info["capabilities"] = routes, capabilities
	return info, nil
}

func timezone(homes hermes.Homes, config hermes.Config) string {
	link, _ := os.Readlink("/etc/localtime")
	_, system, _ := strings.Cut(link, "zoneinfo/")
	return cmp.Or(homes.Setting("HERMES_TIMEZONE"), config.String("timezone"), strings.TrimPrefix(homes.Setting("TZ"), ":"), system)
}

func dashboard(homes hermes.Homes, config hermes.Config) string {
	_, inFile := homes.Env(homes.Own)["HERMES_DASHBOARD"]
	if _, inherited := os.LookupEnv("HERMES_DASHBOARD"); (inFile || inherited) && !hermes.IsOn(homes.Setting("HERMES_DASHBOARD")) {
		return ""
	}
	text := cmp.Or(homes.Setting("HERMES_DASHBOARD_PUBLIC_URL"), config.String("dashboard.public_url"))
	if address, err := url.Parse(text); err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return ""
	}
	return strings.TrimRight(text, "/")
}
