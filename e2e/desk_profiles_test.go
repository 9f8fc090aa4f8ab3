package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// newProfile lays out a profile with a key of its own, and returns the start of its routes' paths.
func (d *desk) newProfile(name, config, env string) string {
	d.t.Helper()
	d.write(name, "config.yaml", config+d.read("bob", "config.yaml"))
	d.write(name, ".env", "API_SERVER_KEY=key-of-"+name+"-0123456789\n"+env)
	return " /p/" + name + "/deskrpg"
}

// holds checks that a text has each of some parts, and none of those that start with "!".
func (d *desk) holds(what, text string, parts ...string) {
	d.t.Helper()
	for _, part := range parts {
		if unwanted, negated := strings.CutPrefix(part, "!"); strings.Contains(text, unwanted) == negated {
			d.t.Errorf("%s should hold %q:\n%s", what, part, text)
		}
	}
}

func (d *desk) isPrivate(path string) {
	d.t.Helper()
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		d.t.Errorf("%s is not for its owner alone: %v, %v", path, info, err)
	}
}

type deskBody = map[string]any

func TestDeskCreatesClonesAndDeletesAProfile(t *testing.T) {
	t.Parallel()
	d := newDesk(t, startModel(t).url)
	d.write("default", "config.yaml", `model: {provider: deepseek, default: deepseek-chat}
fallback_providers: [{provider: xai, model: grok}]
agent: {reasoning_effort: high}
gateway: {multiplex_profiles: true}
`)
	d.write("default", ".env", d.read("default", ".env")+"DEEPSEEK_API_KEY=deep-0123456789\nXAI_API_KEY=xai-0123456789\nGOOGLE_API_KEY=unused-0123456789\nTELEGRAM_BOT_TOKEN=bot-0123456789\nHF_TOKEN=hf-0123456789\n")
	d.write("default", "SOUL.md", "The owner's own persona.")
	d.write("bob", "SOUL.md", "caf\xe9")
	d.start()

	for _, body := range []deskBody{{"name": "../up"}, {"name": "Upper"}, {"name": "root"}} {
		d.call("POST /deskrpg/profiles", body).refused(400, "invalid_profile")
	}
	d.call("POST /deskrpg/profiles", deskBody{"name": "cy", "cloneFrom": "ada"}).refused(400, "invalid_field")
	d.call("POST /deskrpg/profiles", deskBody{"name": "cy", "cloneKeys": "api_keys"}).refused(400, "invalid_field")
	d.call("POST /deskrpg/profiles", deskBody{"name": "ada"}).refused(409, "already_exists").has("name", "ada")

	made := d.call("POST /deskrpg/profiles", deskBody{"name": "cy", "cloneFrom": "default"}).is(201).has(
		"keyIssued", "true", "needsLogin", "[]", "workerPlugin", `{"skipped":"propagation_disabled"}`,
		"cloned", `{"configKeys":["fallback_providers","model"],"envKeys":["DEEPSEEK_API_KEY","XAI_API_KEY"],"keyScope":"referenced"}`)
	key := made.text("apiKey")
	d.holds("its .env", d.read("cy", ".env"), "API_SERVER_KEY="+key, "deep-0123456789", "!"+deskKeys["default"], "!bot-", "!unused-")
	d.isPrivate(d.path("cy", ".env"))
	d.call("GET /p/cy/deskrpg/config", nil, "Authorization", "Bearer "+key).is(200).has("model", "deepseek-chat", "reasoning_effort", "high")
	listed := d.call("GET /deskrpg/profiles", nil).is(200).has("profiles.#", "4", "profiles.0", `{"description":"","hasCustomPersona":true,"name":"default"}`,
		"profiles.name=cy.hasCustomPersona", "false", "profiles.name=bob.hasCustomPersona", "null")
	d.holds("the list", string(listed.body), "!"+key)
	d.holds("hermes profile show", d.hermes("profile", "show", "cy"), "deepseek-chat")
	d.call("GET /p/bob/deskrpg/identity", nil).is(200).has("unreadable", "true", "body", "null")
	d.call("PUT /p/bob/deskrpg/identity", deskBody{"body": "x", "ifRevision": ""}).refused(409, "identity_unreadable")

	d.call("DELETE /deskrpg/profiles/default?confirm=default", nil).refused(400, "invalid_profile")
	d.call("DELETE /deskrpg/profiles/cy?confirm=ada", nil).refused(400, "invalid_query")
	d.call("DELETE /deskrpg/profiles/nobody?confirm=nobody", nil).refused(404, "profile_not_found")
	d.write("default", "../.config/systemd/user/hermes-gateway-ada.service", "")
	if reason := d.call("DELETE /deskrpg/profiles/ada?confirm=ada", nil).refused(409, "profile_has_service").text("reason"); !strings.HasSuffix(reason, ": hermes profile delete ada") {
		t.Errorf("the reason does not end with the command: %s", reason)
	}
	d.call("DELETE /deskrpg/profiles/cy?confirm=cy", nil).is(200).has("removed", `{"profileDir":true,"wrapperScript":false}`)
	d.call("GET /p/cy/deskrpg/config", nil, "Authorization", "Bearer "+key).refused(404, "Unknown or unconfigured profile")

	d.holds("hermes profile list", d.hermes("profile", "list"), " ada ", "! cy ")

	t.Log("worker propagation")
	d.call("POST /deskrpg/worker-plugin", nil).refused(409, "worker_propagation_disabled")
	d.call("GET /deskrpg/info", nil).has("worker_plugin.propagation", "disabled", "worker_plugin.missing.0", `{"disabled":false,"enabled":false,"link":"missing","profile":"ada"}`)
	d.write("default", "config.yaml", d.read("default", "config.yaml")+"plugins: {entries: {deskrpg: {worker_propagation: true}}}\n")
	d.call("POST /deskrpg/worker-plugin", nil).is(200).has("results.0.error", "plugin_not_installed")
	d.run(binary, "setup", "hermes")
	d.newProfile("barred", "plugins: {disabled: [tieout]}\n", "")
	d.newProfile("broken", "a: [\n", "")
	d.write("bob", "plugins/tieout/mine.txt", "mine")
	d.call("POST /deskrpg/worker-plugin", deskBody{"profiles": []string{"ada", "ada", "bob", "barred", "broken", "../ada"}}).is(200).has(
		"results.0", `{"enabled":"added","link":"created","profile":"ada"}`, "results.1", `{"enabled":"present","link":"present","profile":"ada"}`,
		"results.2.link", "other", "results.3.enabled", "disabled_by_operator", "results.4.error", "config_unreadable", "results.5.error", "not_found")
	d.holds("the folder that was there", d.read("bob", "plugins/tieout/mine.txt"), "mine")
	d.call("POST /deskrpg/profiles", deskBody{"name": "di", "cloneFrom": "default", "cloneKeys": "api_keys"}).is(201).has(
		"cloned.envKeys", `["DEEPSEEK_API_KEY","GOOGLE_API_KEY","XAI_API_KEY"]`, "workerPlugin", `{"enabled":"added","link":"created","profile":"di"}`)
	d.call("GET /deskrpg/info", nil).has("worker_plugin.propagation", "enabled", "worker_plugin.missing.#", "3", "worker_plugin.missing.profile=barred.disabled", "true")
	d.holds("hermes plugins list", d.hermes("-p", "di", "plugins", "list", "--enabled", "--plain"), "tieout")
}

func TestDeskEditsPersonaAndSettings(t *testing.T) {
	t.Parallel()
	d := sharedDesk(t)
	p := d.newProfile("settings", "", "# my keys\n")
	const settings = `# Chosen in March.
model:
  default: old # the cheap one
  base_url: http://127.0.0.1:9/v1
of_my_own: {kept: yes}

platform_toolsets:
  cli: [hermes-cli, my-mcp]
agent:
  disabled_toolsets: [web, browser]
model_catalog: {enabled: false}
security: {allow_lazy_installs: false}
`
	d.write("settings", "config.yaml", settings)

	first := d.call("GET"+p+"/identity", nil).is(200).has("body", "", "isDefaultTemplate", "true").text("revision")
	d.call("PUT"+p+"/identity", deskBody{"body": "당신은 회계사입니다.\n", "ifRevision": first}).is(200)
	d.call("PUT"+p+"/identity", deskBody{"body": "lost", "ifRevision": first}).refused(409, "revision_mismatch").has("body", "당신은 회계사입니다.\n")
	d.call("PUT"+p+"/identity", deskBody{"body": "lost"}).refused(400, "missing_field").has("reason", "ifRevision")
	second := d.call("GET"+p+"/identity", nil).has("isDefaultTemplate", "false").text("revision")
	d.call("PUT"+p+"/identity", deskBody{"body": "abc", "ifRevision": second}).is(200).has("revision", "ba7816bf8f01cfea")

	d.call("GET"+p+"/config", nil).is(200).has("model", "old", "provider", "null", "baseUrl", "http://127.0.0.1:9/v1", "enabledToolsets", "null", "disabledSkills", "[]")
	for _, body := range []any{`{`, `[]`, deskBody{}, deskBody{"model": " "}, deskBody{"model": "x", "api_key": "y"}, deskBody{"clearBaseUrl": false}, deskBody{"toolsets": nil},
		deskBody{"model": "x", "reasoning_effort": "more"}, deskBody{"model": "x", "enabledToolsets": []string{"none"}}, deskBody{"model": "x", "disabledSkills": []string{"none"}}} {
		d.call("PUT"+p+"/config", body).is(400)
	}
	if got := d.read("settings", "config.yaml"); got != settings {
		t.Fatalf("a refused request changed the settings:\n%s", got)
	}
	d.call("PUT"+p+"/config", deskBody{"model": "no", "provider": "deepseek", "clearBaseUrl": true, "reasoning_effort": "low", "enabledToolsets": []string{"web", "file"}}).
		is(200).has("applied", `["clearBaseUrl","enabledToolsets","model","provider","reasoning_effort"]`)
	d.holds("config.yaml", d.read("settings", "config.yaml"), "# Chosen in March.\n", `default: "no" # the cheap one`, "of_my_own: {kept: yes}\n\n", "cli: [file, my-mcp, web]", "disabled_toolsets: [browser]", "!base_url")
	backups, _ := filepath.Glob(d.path("settings", "config.yaml.bak-*"))
	if len(backups) != 1 || d.read("settings", filepath.Base(backups[0])) != settings {
		t.Fatalf("the former settings are not in one backup: %q", backups)
	}
	d.isPrivate(backups[0])
	d.call("GET"+p+"/config", nil).has("model", "no", "baseUrl", "null", "enabledToolsets", `["file","web"]`, "reasoning_effort", "low")
	d.call("GET"+p+"/toolsets", nil).is(200).has("platform", "api_server", "toolsets.name=web.enabled", "true", "toolsets.name=web.hasProviders", "true", "toolsets.name=terminal.enabled", "false")
	d.holds("hermes tools list", d.hermes("-p", "settings", "tools", "list", "--platform", "cron"), "✓ enabled  web", "✗ disabled  terminal")

	t.Log("tool providers")
	const choose = "/toolsets/tts/provider"
	d.call("GET"+p+"/toolsets/none/providers", nil).refused(404, "toolset_not_found")
	d.call("GET"+p+"/toolsets/file/providers", nil).is(200).has("hasProviders", "false", "providers", "[]")
	d.call("GET"+p+"/toolsets/tts/providers", nil).is(200).has("cliCommand", "hermes -p settings tools",
		"providers.name=ElevenLabs.status", "needs_keys", "providers.name=ElevenLabs.setup", "keys", "providers.name=Piper.setup", "cli")
	d.call("PUT"+p+choose, deskBody{}).refused(400, "bad_request")
	d.call("PUT"+p+"/toolsets/file/provider", deskBody{"provider": "x"}).refused(400, "toolset_has_no_providers")
	d.call("PUT"+p+choose, deskBody{"provider": "x"}).refused(404, "provider_not_found")
	d.call("PUT"+p+choose, deskBody{"provider": "Piper"}).refused(409, "provider_needs_cli")
	d.call("PUT"+p+choose, deskBody{"provider": "ElevenLabs"}).refused(400, "missing_keys")
	d.call("PUT"+p+choose, deskBody{"provider": "ElevenLabs", "env": deskBody{"API_SERVER_KEY": "0123456789"}}).refused(400, "unknown_env_key")
	d.call("PUT"+p+choose, deskBody{"provider": "ElevenLabs", "env": deskBody{"ELEVENLABS_API_KEY": "01234567\nX=1"}}).refused(400, "invalid_key_value")
	d.call("PUT"+p+choose, deskBody{"provider": "ElevenLabs", "env": deskBody{"ELEVENLABS_API_KEY": "eleven-0123456789"}}).is(200).has("isSet", `{"ELEVENLABS_API_KEY":true}`)
	d.call("GET"+p+"/toolsets/tts/providers", nil).has("activeProvider", "ElevenLabs", "providers.name=ElevenLabs.status", "ready")

	t.Log("provider keys")
	d.call("PUT"+p+"/provider-keys/none", deskBody{"value": "0123456789"}).refused(404, "provider_not_found")
	d.call("PUT"+p+"/provider-keys/deepseek", deskBody{"value": "01234567$HOME"}).refused(400, "invalid_key_value")
	d.call("DELETE"+p+"/provider-keys/openai-codex", nil).refused(400, "provider_not_api_key")
	d.call("PUT"+p+"/provider-keys/deepseek", deskBody{"value": "deep-0123456789"}).is(200).has("configured", "true", "envVar", "DEEPSEEK_API_KEY")
	catalog := d.call("GET"+p+"/catalog", nil).is(200).has("providers.0.id", "deepseek", "providers.0.authenticated", "true", "providers.0.envVars", `["DEEPSEEK_API_KEY"]`,
		"providers.1.authenticated", "false", "providers.id=openai-codex.authType", "oauth_device", "providers.id=nous.cliCommand", "hermes -p settings auth add nous", "reasoningEfforts.0", "minimal")
	d.holds("the catalog", string(catalog.body), "!deep-0123456789", `"deepseek":["deepseek-`)
	d.holds("hermes auth list", d.hermes("-p", "settings", "auth", "list"), "DEEPSEEK_API_KEY")
	d.call("DELETE"+p+"/provider-keys/deepseek", nil).is(200).has("configured", "false", "removed", `["DEEPSEEK_API_KEY"]`)
	d.call("GET"+p+"/catalog", nil).has("providers.id=deepseek.authenticated", "false", "models", "{}")
	d.holds(".env and auth.json", d.read("settings", ".env")+d.read("settings", "auth.json"), "# my keys\n", "eleven-0123456789", "!deep-0123456789")
	d.isPrivate(d.path("settings", ".env"))
	d.holds("config.yaml", d.read("settings", "config.yaml"), "# the cheap one", "provider: elevenlabs")
	d.holds("hermes config get model", d.hermes("-p", "settings", "config", "get", "model", "--json"), `"default": "no"`, `"provider": "deepseek"`, "!127.0.0.1")
	d.holds("hermes config get tts", d.hermes("-p", "settings", "config", "get", "tts.provider"), "elevenlabs")

	d.write("settings", "config.yaml", "api_key: [secret-0123456789\n")
	d.call("GET"+p+"/config", nil).is(200).has("unreadable", "true", "model", "null")
	for _, request := range []string{"PUT%s/config", "GET%s/toolsets", "GET%s/skills"} {
		refusal := d.call(fmt.Sprintf(request, p), deskBody{"model": "x"}).refused(409, "config_unreadable")
		d.holds("the refusal", string(refusal.body), "!secret-")
	}
}
