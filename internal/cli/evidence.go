package cli

import (
	"fmt"
	"strings"

	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/say"
)

// mostShown bounds each list under a finding; --json has all of it.
const mostShown = 8

// evidenceRows returns the rows that go under a finding.
func evidenceRows(e refresh.Evidence) [][]span {
	var rows [][]span
	add := func(label string, text span) { rows = append(rows, []span{{}, dim(label), text}) }
	whole := func(sentence string) string { return "“" + say.Clip(sentence, 600) + "”" }
	switch {
	case e.Before != e.After:
		add("before", dim(whole(e.Before)))
		add("after", plain(whole(e.After)))
	case e.Before != "":
		add("reads", plain(whole(e.Before)))
	}
	if e.Offer != nil {
		add("offered", green(whole(e.Offer.Sentence)))
	}
	for _, n := range e.Numbers[:min(len(e.Numbers), mostShown)] {
		add("", dim(n.Sheet+"!"+n.Cell+"  "+movement(n)+"  "+n.Label))
	}
	for _, q := range e.Sentences[:min(len(e.Sentences), mostShown)] {
		words := ""
		if len(q.Words) > 0 {
			words = " (not checked: " + strings.Join(q.Words, ", ") + ")"
		}
		if len(q.Stale) > 0 {
			words += " (out of date: " + strings.Join(q.Stale, ", ") + ")"
		}
		add("", dim(q.File+": "+whole(q.After)+words))
	}
	if more := max(len(e.Numbers), len(e.Sentences)) - mostShown; more > 0 {
		add("", dim(fmt.Sprintf("and %d more, which --json lists", more)))
	}
	return rows
}

func movement(n refresh.Number) string {
	shown := func(v float64) string {
		if n.Percent {
			return say.Number(v*100) + "%"
		}
		return say.Number(v)
	}
	switch {
	case n.Now == nil:
		return "was " + shown(*n.Was)
	case n.Was == nil || *n.Was == *n.Now:
		return shown(*n.Now)
	}
	return shown(*n.Was) + " → " + shown(*n.Now)
}
