package refresh

import (
	"github.com/tieout/tieout/internal/say"
	"github.com/tieout/tieout/internal/ties"
)

// inheritances tells of the copies that have taken their links from a recipe.
func inheritances(p *ties.Pack, scope Scope) []Finding {
	var findings []Finding
	for _, d := range p.Current {
		in := d.Inherited
		if in == nil || in.Told || !scope.has(d.File) {
			continue
		}
		findings = append(findings, found("inherited", Info, "%s is a copy of the model %s, and has inherited %s", d.File, in.Model, say.Count(in.Links, "link")))
		if n := len(in.Misses); n > 0 {
			findings = append(findings, found("not_inherited", Check, "%s of the model did not carry over to %s, such as %s", say.Count(n, "link"), d.File, in.Misses[0]).
				withHint("to see %s: tieout recipe list", say.Agree(n, "it again", "them all")))
		}
	}
	return findings
}
