package hermes

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"
)

// secretShapes keep their first group and hide the rest.
var secretShapes = []func() *regexp.Regexp{
	pattern(`(?i)(\b(?:bearer|basic) +)[A-Za-z0-9._~+/=-]{12,}`),
	pattern(`(?i)((?:key|token|secret|password)["']? *[=:] *["']?)[^\s"',&]{8,}`),
	pattern(`(://)[^\s/@:]+:[^\s/@]+`),
	pattern(`()\b(?:sk-|gh[pousr]_|github_pat_|xox[a-z]-|hf_|AKIA|AIza|eyJ)[A-Za-z0-9._-]{12,}`),
}

// Mask hides the secrets of a profile and of the gateway, and whatever else has the shape of one.
func (h Homes) Mask(profile, text string) string {
	var secrets []string
	for _, env := range []map[string]string{h.Env(profile), h.Env(h.Own), ParseEnv(strings.Join(os.Environ(), "\n"))} {
		for name, value := range env {
			if IsSecretName(name) && len(value) >= 8 {
				secrets = append(secrets, value)
			}
		}
	}
	// Longest first, since one may hold another.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, secret := range secrets {
		text = strings.ReplaceAll(text, secret, "***")
	}
	for _, shape := range secretShapes {
		text = shape().ReplaceAllString(text, "${1}***")
	}
	return text
}
