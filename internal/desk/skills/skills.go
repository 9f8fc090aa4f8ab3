// Package skills serves a profile's skills: their files and their life, the Hub that they come from, the curator that
// tidies them, and the graph of what the profile has learnt.
package skills

import (
	"cmp"
	"encoding/json"
	"net/http"
	"os"
	"regexp"
	"slices"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/hermes"
)

type service struct {
	*wire.Host
	jobs *jobs
}

// Groups returns the routes.
func Groups(host *wire.Host) []wire.Group {
	s := service{host, &jobs{byID: map[string]*job{}}}
	const p = " /p/{profile}/deskrpg"
	toList := []string{
		"tools.skills_tool:_find_all_skills", "tools.skill_usage:_read_hub_installed_names", "tools.skill_usage:_is_curator_managed_record",
		"agent.curator", "agent.learning_graph:build_learning_graph", "tools.memory_tool:MemoryStore",
	}
	return []wire.Group{{
		Capabilities: []string{"profile_skills"},
		Needs:        toList,
		Routes:       []wire.Route{wire.On("GET"+p+"/skills", s.list)},
	}, {
		Capabilities: []string{"profile_skill_admin"},
		Needs: append([]string{
			"tools.skill_manager_tool:_create_skill", "tools.skill_manager_tool:_edit_skill", "tools.skill_manager_tool:_write_file",
			"tools.skill_usage:archive_skill", "tools.skills_hub:parallel_search_sources", "tools.skills_hub:create_source_router",
			"tools.skills_hub:_validate_bundle_rel_path", "hermes_cli.skills_hub:_resolve_source_meta_and_bundle",
		}, toList...),
		Routes: []wire.Route{
			wire.On("POST"+p+"/skills", s.writing(s.create)),
			wire.On("GET"+p+"/skills/{name}", s.withSkill(s.show)),
			wire.On("GET"+p+"/skills/{name}/file", s.withSkill(s.readFile)),
			wire.On("PUT"+p+"/skills/{name}/file", s.writing(s.withSkill(s.writeFile))),
			wire.On("PUT"+p+"/skills/{name}/enabled", s.writing(s.enableOne)),
			wire.On("PUT"+p+"/skills/enabled", s.writing(s.enableMany)),
			wire.On("PUT"+p+"/skills/{name}/pinned", s.writing(s.withSkill(s.pin))),
			wire.On("POST"+p+"/skills/{name}/archive", s.writing(s.withSkill(s.archive))),
			wire.On("GET"+p+"/skills/archive", s.listArchived),
			wire.On("POST"+p+"/skills/archive/{name}/restore", s.writing(s.restore)),
			wire.On("DELETE"+p+"/skills/archive/{name}", s.writing(s.purge)),
			wire.On("GET"+p+"/skills/hub/search", s.search),
			wire.On("GET"+p+"/skills/hub/preview", s.preview),
			wire.On("POST"+p+"/skills/hub/installs", s.writing(s.install)),
			wire.On("GET"+p+"/skills/hub/installs/{job_id}", s.showJob(hubInstall, hubUpdate)),
			wire.On("POST"+p+"/skills/hub/uninstall", s.writing(s.uninstall)),
			wire.On("POST"+p+"/skills/hub/update", s.writing(s.update)),
			wire.On("GET"+p+"/curator", s.curator),
			wire.On("PUT"+p+"/curator/paused", s.writing(s.pauseCurator)),
			wire.On("POST"+p+"/curator/runs", s.writing(s.runCurator)),
			wire.On("GET"+p+"/curator/runs/{job_id}", s.showJob(curatorRun)),
			wire.On("GET"+p+"/learning/graph", s.graph),
			wire.On("GET"+p+"/learning/node", s.readNode),
			wire.On("PUT"+p+"/learning/node", s.writing(s.editNode)),
			wire.On("DELETE"+p+"/learning/node", s.writing(s.deleteNode)),
		},
		Run: s.jobs.endAll,
	}}
}

// call runs a function of the bridge in a request's profile.
func (s service) call(r *wire.Request, function string, args hermes.Args, result any) error {
	return wire.Statuses{
		"skill_write_rejected": http.StatusBadRequest, "lifecycle_rejected": http.StatusBadRequest, "node_changed": http.StatusConflict,
		"invalid_identifier": http.StatusBadRequest, "hub_skill_not_found": http.StatusNotFound,
	}.Explain(s.Hermes.Call(r.Context(), r.Profile, function, args, result))
}

// writing has a profile's changes take turns, so that what one has checked still holds when it writes. It logs who made them.
func (s service) writing(handle wire.Handler) wire.Handler {
	return func(r *wire.Request) (any, error) {
		defer s.Lock("skills of " + r.Profile)()
		answer, err := handle(r)
		if err == nil {
			s.Log.Info("changed", "method", r.Method, "path", r.URL.Path, "user", actor(r))
		}
		return answer, err
	}
}

// actor is the id of the app's user, or "".
func actor(r *wire.Request) string {
	return regexp.MustCompile(`^[A-Za-z0-9-]{1,64}$`).FindString(r.Header.Get("X-DeskRPG-Actor"))
}

// row is a skill as the app lists it.
type row struct {
	Name           string  `json:"name"`
	Category       string  `json:"category"`
	Description    string  `json:"description"`
	Disabled       bool    `json:"disabled"`
	Essential      bool    `json:"essential"`
	Source         string  `json:"source"`
	CuratorManaged bool    `json:"curatorManaged"`
	State          string  `json:"state"`
	Pinned         bool    `json:"pinned"`
	UseCount       int     `json:"useCount"`
	ViewCount      int     `json:"viewCount"`
	LastUsedAt     *string `json:"lastUsedAt"`
}

type skill struct {
	row
	Place struct {
		Folder      string
		Frontmatter map[string]string
	}
}

func (k skill) requireLocal() error {
	if k.Source != "local" {
		return wire.BadRequest("skill_not_local", k.Name)
	}
	return nil
}

func (s service) all(r *wire.Request) (found []skill, err error) {
	err = s.call(r, "skills.find", nil, &found)
	return found, err
}

func named(all []skill, name string) (skill, bool) {
	at := slices.IndexFunc(all, func(k skill) bool { return k.Name == name })
	if at < 0 {
		return skill{}, false
	}
	return all[at], true
}

func (s service) withSkill(handle func(*wire.Request, skill) (any, error)) wire.Handler {
	return func(r *wire.Request) (any, error) {
		all, err := s.all(r)
		if k, found := named(all, r.PathValue("name")); found {
			return handle(r, k)
		}
		return nil, cmp.Or(err, error(wire.NotFound("skill_not_found", r.PathValue("name"))))
	}
}

func (s service) list(r *wire.Request) (any, error) {
	config, err := s.Hermes.Config(r.Profile)
	if err != nil {
		return nil, wire.ErrConfigUnreadable
	}
	all, err := s.all(r)
	rows, disabled := []row{}, Disabled(config)
	for _, k := range all {
		k.Disabled = !k.Essential && slices.Contains(disabled, k.Name)
		rows = append(rows, k.row)
	}
	slices.SortFunc(rows, func(a, b row) int { return cmp.Or(cmp.Compare(a.Category, b.Category), cmp.Compare(a.Name, b.Name)) })
	return wire.Object{"skills": rows}, err
}

// Disabled lists the skills that are switched off.
func Disabled(config hermes.Config) []string { return sortedSet(config.Strings("skills.disabled")) }

func sortedSet(names []string) []string {
	return append([]string{}, slices.Compact(slices.Sorted(slices.Values(names)))...)
}

// Disable returns the edit that leaves exactly some skills switched off.
func Disable(host *wire.Host, r *wire.Request, config hermes.Config, names []string) (wire.Edit, error) {
	all, err := service{Host: host}.all(r)
	return wire.Edit{Path: "skills.disabled", Value: sortedSet(names)}, cmp.Or(err, checkSwitch(all, config, nil, names))
}

// checkSwitch lets a name that is off already pass, since its skill may have gone since.
func checkSwitch(all []skill, config hermes.Config, on, off []string) error {
	for _, name := range slices.Concat(on, off) {
		switch k, found := named(all, name); {
		case slices.Contains(Disabled(config), name):
		case !found:
			return wire.BadRequest("unknown_skill", name)
		case k.Essential && slices.Contains(off, name):
			return wire.BadRequest("essential_skill", name)
		}
	}
	return nil
}

func (s service) switchSkills(r *wire.Request, on, off []string) (disabled []string, err error) {
	err = s.EditConfig(r.Profile, func(config hermes.Config) ([]wire.Edit, error) {
		all, err := s.all(r)
		disabled = slices.DeleteFunc(sortedSet(append(Disabled(config), off...)), func(name string) bool { return slices.Contains(on, name) })
		return []wire.Edit{{Path: "skills.disabled", Value: disabled}}, cmp.Or(err, checkSwitch(all, config, on, off))
	})
	return disabled, err
}

func (s service) enableOne(r *wire.Request) (any, error) {
	f := r.Fields()
	enabled := wire.Required[bool](f, "enabled")
	if err := f.Err(); err != nil {
		return nil, err
	}
	on, off := []string{r.PathValue("name")}, []string(nil)
	if !enabled {
		on, off = off, on
	}
	_, err := s.switchSkills(r, on, off)
	return wire.Object{"name": r.PathValue("name"), "enabled": enabled}, err
}

func (s service) enableMany(r *wire.Request) (any, error) {
	f := r.Fields()
	on, off := f.Texts("enable"), f.Texts("disable")
	if slices.ContainsFunc(on, func(name string) bool { return slices.Contains(off, name) }) {
		f.Invalid("a skill is in both enable and disable")
	}
	if err := f.Err(); err != nil {
		return nil, err
	}
	disabled, err := s.switchSkills(r, on, off)
	return wire.Object{"disabled": disabled}, err
}

func (s service) curator(r *wire.Request) (any, error) {
	var status json.RawMessage
	err := s.call(r, "skills.curator_status", nil, &status)
	return status, err
}

func (s service) pauseCurator(r *wire.Request) (any, error) {
	f := r.Fields()
	paused := wire.Object{"paused": wire.Required[bool](f, "paused")}
	if err := f.Err(); err != nil {
		return nil, err
	}
	return paused, s.call(r, "skills.pause_curator", paused, nil)
}

func (s service) runCurator(r *wire.Request) (any, error) {
	if err := r.Fields().Err(); err != nil {
		return nil, err
	}
	before := s.lastCuratorRun(r.Profile)
	return s.startJob(r, curatorRun, func(string) bool { return s.lastCuratorRun(r.Profile) != before }, "curator", "run")
}

func (s service) lastCuratorRun(profile string) string {
	var state struct {
		LastRun string `json:"last_run_at"`
	}
	data, _ := os.ReadFile(s.Hermes.Path(profile, "skills", ".curator_state"))
	_ = json.Unmarshal(data, &state) // without a readable state, it has never run
	return state.LastRun
}
