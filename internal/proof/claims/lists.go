package claims

// listing is what a heading, a label or a line that ends in a colon says of the files under it.
type listing struct {
	action Action
	// planned says that they are things to do, or that were not done.
	planned bool
}

func (s sentence) introduces() listing {
	l := english()
	if s.asks || s.has(0, len(s.tokens), l.negations, l.conditions) ||
		s.says("will", "would", "could", "should", "can", "plan", "planned", "next", "todo", "to-do", "remaining", "suggested", "proposed", "options", "example") {
		return listing{planned: true}
	}
	if s.has(0, len(s.tokens), l.dates) || s.says("by", "sources", "inputs", "read", "reviewed", "existing") {
		return listing{}
	}
	for i, t := range s.tokens {
		if v, isVerb := s.verbAt(i); isVerb && v.object != none {
			if v.object == Made {
				return listing{action: Changed}
			}
			return listing{action: v.object}
		}
		switch t.word {
		case "deliverable", "deliverables", "output", "outputs", "artifacts", "artefacts", "changes", "new":
			return listing{action: Changed}
		}
	}
	return listing{}
}

// listed reads a line that names files without a verb: an item under "Files created", or "Output: deck.pptx".
func (s sentence) listed(list listing, isItem bool) []Claim {
	const longestLabel = 5
	at := 0
	if s.word(0) == tick {
		at++
	}
	action := none
	if isItem {
		action = list.action
	}
	if !s.isFile(at) {
		label := sentence{tokens: s.tokens[min(at, len(s.tokens)):]}
		for at < longestLabel && !s.isBreak(at) {
			at++
		}
		if !s.is(at, ":", "—", "|", "(") {
			return nil
		}
		label.tokens = label.tokens[:len(label.tokens)-(len(s.tokens)-at)]
		own := label.introduces()
		switch at++; {
		case own.planned, label.says("source", "input", "template", "from", "original"):
			return nil
		case own.action != none:
			action = own.action
		case action == none && (label.endsTarget(len(label.tokens)-1) || label.says("file", "result", "location", "path")):
			action = Exists
		}
	}
	l := english()
	if action == none && s.word(0) == tick && s.isFile(1) {
		action = Exists
	}
	if action == none || s.asks || s.has(at, len(s.tokens), l.negations, l.modals) || s.says("read", "reviewed", "kept", "left", "existing", "original") {
		return nil
	}
	var found []Claim
	for ; s.isFile(at); at += 2 {
		c, _ := s.targetAt(at)
		if c.Action = action; s.isBreak(at + 1) {
			s.countFrom(at+1, &c, true)
		}
		if found = append(found, c); !s.is(at+1, ",", "and") {
			break
		}
	}
	return found
}

func (s sentence) bringsInQuotation() bool {
	return s.word(len(s.tokens)-1) == ":" &&
		s.says("draft", "email", "message", "wording", "send", "say", "says", "said", "wrote", "writes", "reads", "reply", "template", "example", "comment", "quote")
}
