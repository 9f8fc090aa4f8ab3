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

const shortestSecret = 8

// secretsIn finds the keys that are written in a config.yaml, such as a custom provider's.
func secretsIn(name string, value any) (secrets []string) {
	switch value := value.(type) {
	case map[string]any:
		for inner, item := range value {
			secrets = append(secrets, secretsIn(inner, item)...)
		}
	case []any:
		for _, item := range value {
			secrets = append(secrets, secretsIn(name, item)...)
		}
	case string:
		if IsSecretName(name) && !strings.HasSuffix(name, "_env") && len(value) >= shortestSecret {
			secrets = append(secrets, value)
		}
	}
	return secrets
}

// Mask hides the secrets of a profile and of the gateway, and whatever else has the shape of one.
func (h Homes) Mask(profile, text string) string {
	var secrets []string
	for _, env := range []map[string]string{h.Env(profile), h.Env(h.Own), ParseEnv(strings.Join(os.Environ(), "\n"))} {
		for name, value := range env {
			if IsSecretName(name) && len(value) >= shortestSecret {
				secrets = append(secrets, value)
			}
		}
	}
	for _, name := range []string{profile, h.Own} {
		config, _ := h.Config(name) // nor can Hermes have printed a key from one that is unreadable
		secrets = append(secrets, secretsIn("", map[string]any(config))...)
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
