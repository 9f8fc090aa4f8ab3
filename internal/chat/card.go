package chat

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/tieout/tieout/internal/ops"
	"github.com/tieout/tieout/internal/problem"
	"github.com/tieout/tieout/internal/refresh"
	"github.com/tieout/tieout/internal/say"
)

const (
	// room is in bytes. With the rest of the card, it fits one message of Telegram's 4,096 characters.
	room = 3200
	// fingerprintDigits are those of the release's digest that are shown.
	fingerprintDigits = 12
)

// card shows a release, and how to approve it. What must be acknowledged is shown in full or the
// release is not offered; changes and other findings fill the room that is left, and the rest are counted.
func card(offer ops.ChatOffer) (Reply, error) {
	r := offer.Release
	var readFirst, others, changes []string
	for _, f := range r.Findings {
		line := f.Message
		if f.Place != nil {
			line = f.File + ", " + f.Where + ": " + line
		}
		if f.Severity == refresh.ReadFirst {
			readFirst = append(readFirst, "READ FIRST "+inert(line))
		} else if f.Severity != refresh.Info {
			others = append(others, "Check "+inert(line))
		}
	}
	place := ""
	for _, c := range r.Changes {
		line := fmt.Sprintf("  %s → %s  (%s)", inert(c.Old), inert(c.New), inert(say.Clip(c.Where, 60)))
		if c.Action != refresh.Update {
			line = fmt.Sprintf("  %s stays, %s  (%s)", inert(c.Old), c.Action, inert(say.Clip(c.Where, 60)))
		}
		if c.File != place {
			line, place = inert(c.File)+"\n"+line, c.File
		}
		changes = append(changes, line)
	}

	body := strings.Join(append([]string{inert(filepath.Base(offer.Project.Root)) + ": " + inert(r.Summary), "Writes " + inert(say.List(r.Files))}, readFirst...), "\n")
	if len(body) > room {
		return Reply{}, problem.New("too_long", "%s has more that must be read first than a chat can show", r.ID).
			WithHint("approve it in the tieout tab, or at a terminal: tieout approve %s", r.ID)
	}
	body += fill(changes, (room-len(body))*3/4, "change")
	body += fill(others, room-len(body), "finding")

	button := Offer{"Approve and publish", r.ID + " " + offer.Code}
	if readFirst != nil {
		button = Offer{"I have read these: approve", button.Text + " " + acknowledge}
	}
	text := fmt.Sprintf("Release %s, fingerprint %s\n```\n%s\n```\nTo approve and publish it, send within %.0f minutes:\n`/tieout-approve %s`",
		r.ID, r.Digest[:fingerprintDigits], body, ops.ChatCodeLife.Minutes(), button.Text)
	if len(offer.Others) > 0 {
		text += "\nAlso waiting: " + say.List(offer.Others)
	}
	return Reply{text, &button}, nil
}

// fill returns as many whole lines as fit, after a blank one, and counts the rest.
func fill(lines []string, room int, noun string) string {
	if len(lines) == 0 {
		return ""
	}
	text := "\n"
	for i, line := range lines {
		if len(text)+len(line) > room {
			return text + "\n… and " + say.Count(len(lines)-i, "more "+noun) + ", NOT SHOWN here"
		}
		text += "\n" + line
	}
	return text
}

// inert makes a document's words safe inside the card's code block: they cannot end it, start a
// line, reorder what is shown, call on a chat's members, or pass for Hermes' tag that attaches a file.
func inert(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '`':
			return '\''
		case unicode.IsControl(r), unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			return ' '
		}
		return r
	}, text)
	return strings.NewReplacer("MEDIA:", "MEDIA :", "@", "@\u200b", "![", "! [", "<img", "< img").Replace(text)
}
