package skills

import (
	"cmp"
	"encoding/json"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/hermes"
)

type hubRow struct {
	Identifier  string `json:"identifier"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Source      string `json:"source"`
	TrustLevel  string `json:"trustLevel"`
}

type hubPreview struct {
	hubRow
	SkillMd      string   `json:"skillMd"`
	Files        []string `json:"files"`
	HasScripts   bool     `json:"hasScripts"`
	Verdict      string   `json:"verdict"`
	Policy       string   `json:"policy"`
	PolicyReason string   `json:"policyReason"`
}

func (s service) search(r *wire.Request) (any, error) {
	found := struct {
		Results  []hubRow `json:"results"`
		TimedOut []string `json:"timedOut"`
	}{[]hubRow{}, []string{}}
	if r.Query("q") == "" {
		return found, nil
	}
	// The app waits 15 s for the whole answer.
	err := s.call(r, "hub.search", hermes.Args{"query": r.Query("q"), "source": cmp.Or(r.Query("source"), "all"), "seconds": 10}, &found)
	trust := func(row hubRow) int { return slices.Index([]string{"trusted", "builtin"}, row.TrustLevel) }
	slices.SortStableFunc(found.Results, func(a, b hubRow) int { return cmp.Compare(trust(b), trust(a)) })
	seen := map[string]bool{}
	found.Results = slices.DeleteFunc(found.Results, func(row hubRow) bool {
		repeated := seen[row.Identifier]
		seen[row.Identifier] = true
		return repeated || len(seen) > 50
	})
	return found, err
}

// fetch gets a skill from its source, and has Hermes scan it.
func (s service) fetch(r *wire.Request, identifier string) (p hubPreview, err error) {
	// It becomes an argument of a command, and for Hermes' own skills part of a path.
	if !regexp.MustCompile(`^[A-Za-z0-9@][A-Za-z0-9._:/@+~%=?&-]{0,511}$`).MatchString(identifier) || strings.Contains(identifier, "..") {
		return p, wire.BadRequest("invalid_identifier", "")
	}
	err = s.call(r, "hub.preview", hermes.Args{"identifier": identifier}, &p)
	p.HasScripts = slices.ContainsFunc(p.Files, func(file string) bool {
		return strings.HasPrefix(file, "scripts/") || slices.Contains([]string{".py", ".sh", ".js", ".ts", ".rb", ".ps1"}, path.Ext(file))
	})
	return p, err
}

func (s service) preview(r *wire.Request) (any, error) { return s.fetch(r, r.Query("identifier")) }

func (s service) isFromHub(profile, name string) bool {
	var lock struct{ Installed map[string]any }
	data, _ := os.ReadFile(s.Hermes.Path(profile, "skills", ".hub", "lock.json"))
	return json.Unmarshal(data, &lock) == nil && lock.Installed[name] != nil
}

func (s service) install(r *wire.Request) (any, error) {
	f := r.Fields()
	identifier, force := f.Text("identifier"), wire.Or(f, "force", false)
	if err := cmp.Or(f.Err(), s.jobs.requireIdle(r.Profile)); err != nil {
		return nil, err
	}
	p, err := s.fetch(r, identifier)
	if err != nil {
		return nil, err
	}
	args := []string{"skills", "install", identifier, "--yes"}
	if p.Policy == "ask" && force {
		args = append(args, "--force")
	} else if p.Policy != "allow" {
		return nil, wire.BadRequest("install_blocked", p.PolicyReason).With("policy", p.Policy).With("verdict", p.Verdict)
	}
	// Hermes would delete whatever is in the way, without asking.
	all, err := s.all(r)
	_, taken := named(all, p.Name)
	_, errFolder := os.Lstat(s.Hermes.Path(r.Profile, "skills", p.folder()))
	if (taken || errFolder == nil) && !s.isFromHub(r.Profile, p.Name) {
		err = wire.BadRequest("install_blocked", "it would replace this profile's own "+p.Name)
	}
	if err != nil {
		return nil, err
	}
	return s.startJob(r, hubInstall, func(string) bool { return s.isFromHub(r.Profile, p.Name) }, args...)
}

// folder is where Hermes would install it: only its own skills keep their category.
func (p hubPreview) folder() string {
	if own, ok := strings.CutPrefix(p.Identifier, "official/"); ok {
		return path.Join(path.Dir(own), p.Name)
	}
	return p.Name
}

func (s service) hubSkill(r *wire.Request, f *wire.Fields) string {
	name := f.Text("name")
	if !s.isFromHub(r.Profile, name) || strings.HasPrefix(name, "-") {
		f.Fail(wire.BadRequest("skill_not_hub", name))
	}
	return name
}

func (s service) uninstall(r *wire.Request) (any, error) {
	f := r.Fields()
	name := s.hubSkill(r, f)
	if err := f.Err(); err != nil {
		return nil, err
	}
	return s.startJob(r, hubUpdate, func(string) bool { return !s.isFromHub(r.Profile, name) }, "skills", "uninstall", name)
}

func (s service) update(r *wire.Request) (any, error) {
	f, args := r.Fields(), []string{"skills", "update"}
	if f.Given("name") {
		args = append(args, s.hubSkill(r, f))
	}
	if err := f.Err(); err != nil {
		return nil, err
	}
	return s.startJob(r, hubUpdate, func(output string) bool {
		return !strings.Contains(output, "Installation blocked") && !strings.Contains(output, "Could not fetch")
	}, args...)
}
