package tools

import (
	"io/fs"
	"path"
	"strings"

	"github.com/tieout/tieout/plugins"
)

// Skill teaches a flow of work.
type Skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// File is the whole SKILL.md, and Body what follows its front matter.
	File string `json:"-"`
	Body string `json:"-"`
}

// Skills returns every skill.
func Skills() ([]Skill, error) { return SkillsOf(Kits()...) }

// SkillsOf returns the skills of some kits.
func SkillsOf(kits ...Kit) (skills []Skill, err error) {
	for _, kit := range kits {
		for _, name := range kit.Skills {
			file, err := fs.ReadFile(plugins.Hermes(), path.Join("skills", name, "SKILL.md"))
			if err != nil {
				return nil, err
			}
			front, body, _ := strings.Cut(string(file), "\n---\n")
			_, description, _ := strings.Cut(front, "\ndescription: ")
			description, _, _ = strings.Cut(description, "\n")
			skills = append(skills, Skill{name, strings.Trim(description, `"`), string(file), strings.TrimSpace(body)})
		}
	}
	return skills, nil
}
