package proof

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/fact"
	"github.com/tieout/tieout/internal/proof/claims"
	"github.com/tieout/tieout/internal/say"
)

// Claims returns what a reply claims about files. In talk of software a "report" or a "deck" is part of
// a program, so only named files count. Code is often changed in another checkout, so until the agent was
// seen to write, those count only where it avows a change to a file that is in the folder.
func (t *Text) Claims() claims.Reply {
	reply := claims.Read(t.written)
	said := reply.Claims
	reply.Claims = nil
	aboutCode := t.AboutCode()
	for _, c := range said {
		isOffice := c.Kind == claims.Deck || c.Kind == claims.Workbook || c.Kind == claims.Word
		counts := true
		switch {
		case c.Habitual && (aboutCode || !isOffice && t.leaning.mayBeSoftware() && len(t.leaning.tooling) > 1):
			counts = false
		case c.IsBare():
			counts = !aboutCode && !t.leaning.mayBeSoftware() && (c.Kind == claims.Other || t.leaning.world > 0 || reply.Pending)
		case c.Name == "":
			counts = !aboutCode || isOffice && t.leaning.weight() < 2 && !c.IsLoose()
		case !isOffice && c.Kind != claims.PDF && (aboutCode || IsCode(c.Name)):
			counts, c.IfPresent = c.Action != claims.Exists && (t.seenToWrite || c.Avowed), c.IfPresent || !t.seenToWrite
		}
		if counts {
			reply.Claims = append(reply.Claims, c)
		}
	}
	return reply
}

// Written is a file that the agent wrote, with the figures that it put there.
type Written struct {
	File    string
	Figures []Figure
}

// Verdict is all that was found about one reply.
type Verdict struct {
	Figures []Figure
	// Files are the files that the reply answers for.
	Files []Written
	// AllSourced says that the reply vouches for its numbers.
	AllSourced bool
	// Faults are its false claims about files, and Account what did happen, in sentences.
	Faults, Account []string
	// Gaps say, in sentences, what kept the check from being whole.
	Gaps []string
}

// Prefix starts every line that tieout adds to a conversation.
const Prefix = "tieout: "

// Line returns the line that goes under the reply, or "" if it is clean.
func (v Verdict) Line() string {
	const mostFaults = 4
	var sentences []string
	if len(v.Faults) > 0 {
		sentences = slices.Clone(v.Faults[:min(len(v.Faults), mostFaults)])
		if more := len(v.Faults) - mostFaults; more > 0 {
			sentences = append(sentences, fmt.Sprintf("%s about files %s not hold either.", say.Count(more, "more claim"), say.Agree(more, "does", "do")))
		}
		sentences = append(sentences, v.Account...)
	}
	if unverified := v.unverified(); unverified != "" {
		if v.AllSourced {
			sentences = append(sentences, "Not all numbers are sourced.")
		}
		sentences = append(sentences, "Not verified: "+unverified+".")
	}
	if sentences = append(sentences, v.Gaps...); len(sentences) == 0 {
		return ""
	}
	return Prefix + strings.Join(sentences, " ")
}

// unverified lists the doubtful figures. A reply that vouches for all its numbers answers for its estimates too.
func (v Verdict) unverified() string {
	const mostFiles = 4
	var parts []string
	for _, w := range append([]Written{{Figures: v.Figures}}, v.Files...) {
		var texts []string
		seen := map[string]bool{}
		for _, f := range w.Figures {
			if (f.Doubtful() || v.AllSourced && f.Status == fact.NotVerified) && !seen[f.Text] {
				seen[f.Text], texts = true, append(texts, say.Clip(f.Text, 40))
			}
		}
		if len(texts) > 0 && w.File != "" {
			parts = append(parts, say.List(texts)+" in "+w.File)
		} else if len(texts) > 0 {
			parts = append(parts, say.List(texts))
		}
	}
	if more := len(parts) - mostFiles; more > 0 {
		parts = append(parts[:mostFiles], "figures in "+say.Count(more, "more file"))
	}
	return strings.Join(parts, "; ")
}

// Request returns what to tell the agent, so that it puts things right, or "" if all is well.
func (v Verdict) Request() string {
	var asks []string
	if len(v.Faults) > 0 {
		asks = append(asks, "Do what you said, or say what really happened.")
	}
	if v.unverified() != "" {
		asks = append(asks, "For each figure, read a source that gives it, or say beside it that it is your estimate (in a workbook, in its heading). "+
			"Printing a number, or reading your own draft, is no source.")
	}
	if len(asks) == 0 {
		return ""
	}
	return v.Line() + " " + strings.Join(asks, " ")
}
