package meaning_test

import (
	"slices"
	"testing"

	"github.com/tieout/tieout/internal/mention"
	ot "github.com/tieout/tieout/internal/office/officetest"
)

const regions = "\nEMEA had 450{C13}, Americas 350{C14} and APAC 200{C15}."

// claims are all true of accounts. Each stays so after the first change, and is as wanted after the second.
var claims = []struct {
	text           string
	harmless, then cells
	want           string
}{
	{"Revenue was 1,000{F3}, up from 950{E3}.", cells{"F3": 960}, cells{"F3": 940}, "flips, up>down"},
	{"Revenue was 1,000{F3}, up from 950{E3}.", nil, cells{"F3": 950}, "flips"},
	{"Revenue was 1,000{F3}, up from 950{E3}.", nil, cells{"F3": 950.2}, "alike"},
	{"Revenue rose to 1,000{F3} from 950{E3}.", nil, cells{"F3": 949.8}, "flips"},
	{"Orders doubled from 300{B7} to 620{F7}.", nil, cells{"F7": 300.2}, "flips"},
	{"APAC fell 4.8%{~D15}.", cells{"D15": -0.06}, cells{"D15": -0.04}, "alike"},
	{"APAC fell 4.8%{~D15}.", nil, cells{"D15": 0.04}, "flips"},
	{"Revenue was 1,000{F3}, up from 950{E3}.", nil, cells{"F3": 950.2, "E3": 950.4}, "flips"},
	{"Revenue was 1,000{F3}, up from 950.", cells{"F3": 960}, cells{"F3": 900}, "flips, up>down"},
	{"Revenue was 1,000{F3} (up from 950{E3} in Q2).", nil, cells{"E3": 1100}, "flips, up>down"},
	{"Revenue was 1,000{F3}, an increase from 950{E3}.", nil, cells{"E3": 1100}, "flips, an increase>a decrease"},
	{"Revenue grew from 950{E3} in Q2 to 1,000{F3} in Q3.", cells{"E3": 999}, cells{"E3": 1001}, "flips, grew>fell"},
	{"Revenue rose to 1,000{F3} from 950{E3}.", nil, cells{"F3": 900}, "flips, rose>fell"},
	{"Revenue rose to 1,000{F3}, up from 950{E3}.", nil, cells{"F3": 900}, "flips, rose>fell, up>down"},
	{"Revenue rose 5%{~F3/E3} to 1,000{F3}, from 950{E3}.", cells{"F3": 990}, cells{"F3": 900}, "flips, rose>fell"},
	{"Revenue was 1,000{F3}, up 5%{~F3/E3} from 950{E3}.", nil, cells{"F3": 900}, "flips, up>down"},
	{"Revenue rose from 950{E3} to 1,000{F3}, while orders fell from 700{E7} to 620{F7}.", cells{"F7": 100}, cells{"F7": 710}, "flips, fell>rose"},
	{"Revenue and orders were 1,000{F3} and 620{F7}, up from 800{B3} and 300{B7} respectively.", cells{"F7": 400}, cells{"F7": 200}, "flips"},
	{"Revenue of 1,000{F3} exceeded the budget of 980{G3}.", nil, cells{"G3": 1010}, "flips, exceeded>fell short of"},
	{"Revenue was 1,000{F3}, higher than the 950{E3} of Q2.", nil, cells{"F3": 900}, "flips, higher>lower"},
	{"Sales were lower in APAC (200{C15}) than in EMEA (450{C13}).", cells{"C15": 440}, cells{"C15": 460}, "flips, lower>higher"},
	{"EMEA sold more than APAC (450{C13} versus 200{C15}).", nil, cells{"C15": 460}, "flips, more>less"},
	{"Americas had 350{C14}, above APAC (200{C15}) but below EMEA (450{C13}).", cells{"C15": 340}, cells{"C13": 340}, "flips, below>above"},
	{"EMEA (450{C13}) was higher than Americas (350{C14}) and APAC (200{C15}).", cells{"C15": 400}, cells{"C15": 460}, "flips"},
	{"Revenue was 1,000{F3}, compared with 950{E3} in Q2.", cells{"F3": 960}, cells{"F3": 900}, "flips"},
	{"EMEA led with 450{C13}, followed by Americas (350{C14}) and APAC (200{C15}).", cells{"C14": 440}, cells{"C15": 360}, "flips"},
	{"Sales ranged from a low of 200{C15} in APAC to a high of 450{C13} in EMEA.", nil, cells{"C15": 460}, "flips"},
	{"While EMEA had 450{C13}, APAC was much lower, at 200{C15}.", cells{"C15": 300}, cells{"C15": 460}, "flips, much lower>higher"},
	{"Orders were 300{B7} in Q3 2025, and later climbed to 500{D7}.", cells{"C7": 900}, cells{"B7": 600}, "flips, climbed>slipped"},

	// A bare "rose" is judged against the period before, unless the words name another.
	{"Revenue rose to 1,000{F3}.", cells{"B3": 1200}, cells{"E3": 1010}, "flips, rose>fell"},
	{"Revenue rose to 1,000{F3} in Q3 2026.", cells{"G3": 1200}, cells{"F3": 900}, "flips, rose>fell"},
	{"Revenue rose year on year to 1,000{F3}.", cells{"F3": 900}, cells{"F3": 790}, "flips, rose>fell"},
	{"Revenue rose to 1,000{F3} from a year earlier.", cells{"F3": 900}, cells{"B3": 1010}, "flips, rose>fell"},
	{"Revenue was 1,000{F3}, up on the same quarter last year.", cells{"F3": 900}, cells{"F3": 790}, "flips, up>down"},
	{"Revenue was 1,000{F3}, higher than in Q1 2026.", cells{"F3": 920}, cells{"F3": 890}, "flips, higher>lower"},
	{"Compared with last year, revenue increased to 1,000{F3}.", cells{"F3": 900}, cells{"F3": 790}, "flips, increased>decreased"},
	{"Revenue rose to 1,000{F3} (Q3 2025: 800{B3}).", cells{"F3": 900}, cells{"F3": 790}, "flips, rose>fell"},
	{"Revenue rose to 1,000{F3} on the year.", cells{"F3": 900}, cells{"F3": 790}, "flips, rose>fell"},
	{"Revenue grew for the fourth consecutive quarter, to 1,000{F3}.", nil, cells{"F3": 900}, "flips"},
	{"Orders fell to 620{F7}.", cells{"F7": 690}, cells{"F7": 710}, "flips, fell>rose"},
	{"Orders were 620{F7}, down on Q2 but up on last year.", cells{"F7": 400}, cells{"F7": 290}, "flips, up>down"},

	{"Revenue of 1,000{F3} was ahead of budget.", cells{"E3": 1100}, cells{"G3": 1010}, "flips, ahead of>behind"},
	{"Revenue was above plan at 1,000{F3}.", nil, cells{"F3": 970}, "flips, above>below"},
	{"Revenue rose to 1,000{F3}, ahead of budget.", nil, cells{"F3": 970}, "flips, ahead of>behind"},
	{"Revenue rose to 1,000{F3} and beat budget.", nil, cells{"F3": 900}, "flips, rose>fell, beat>missed"},
	{"Revenue was 1,000{F3}, 2%{~F3/G3} above budget.", nil, cells{"F3": 970}, "flips, above>below"},
	{"Revenue met budget at 1,000{F3}.", cells{"F3": 980}, cells{"F3": 970}, "flips, met>missed"},
	{"Operating costs were within budget at 660{-F4}.", cells{"F4": -700}, cells{"F4": -710}, "flips, within>over"},
	{"Operating costs of 660{-F4} were favourable to budget.", nil, cells{"F4": -710}, "flips, favourable>adverse"},
	{"Profit was 50{F8}, below budget.", nil, cells{"G8": 45}, "flips, below>above"},
	{"Revenue was 1,000{F3}, which was not below budget.", nil, cells{"G3": 1010}, "flips"},

	// Costs that are held as negatives, and losses.
	{"Operating costs rose to 660{-F4} from 640{-E4}.", cells{"F4": -900}, cells{"F4": -630}, "flips, rose>fell"},
	{"Operating costs were 660{-F4}, under budget.", cells{"F4": -600}, cells{"F4": -710}, "flips, under>over"},
	{"Operating costs of 660{-F4} were better than budget.", cells{"F4": -600}, cells{"F4": -710}, "flips, better>worse"},
	{"Revenue of 1,000{F3} was better than budget.", cells{"F3": 1100}, cells{"F3": 900}, "flips, better>worse"},
	{"The net loss narrowed to 40{~F5} from 60{~E5}.", cells{"F5": -10}, cells{"F5": -70}, "flips, narrowed>widened"},
	{"The net loss fell to 40{~F5}.", cells{"F5": -10}, cells{"F5": -70}, "flips, fell>rose"},
	{"The net result improved from -60{E5} to -40{F5}.", cells{"F5": 10}, cells{"F5": -70}, "flips, improved>worsened"},
	{"We made a loss of 40{~F5}.", cells{"F5": -90}, cells{"F5": 15}, "flips, loss>profit"},
	{"Profit rose to 50{~F8}.", nil, cells{"F8": -5}, "flips"},
	{"APAC fell 4.8%{~D15}.", cells{"D15": -20}, cells{"D15": 3}, "flips, fell>rose"},
	{"APAC saw a 4.8%{~D15} decrease.", nil, cells{"D15": 3}, "flips, decrease>increase"},
	{"APAC saw a decrease (-4.8%{D15}).", nil, cells{"D15": 3}, "flips, a decrease>an increase"},
	{"EMEA rose 4.7%{D13}.", nil, cells{"D13": -3}, "flips, rose>fell"},
	{"EMEA and Americas grew, by 4.7%{~D13} and 12.9%{~D14}.", nil, cells{"D13": -3}, "flips"},

	{"Revenue was a record 1,000{F3}.", cells{"G3": 2000}, cells{"C3": 1010}, "flips, a record >"},
	{"Record revenue of 1,000{F3} was booked.", nil, cells{"F3": 940}, "flips, Record revenue>Revenue"},
	{"Revenue reached 1,000{F3}, its highest ever.", nil, cells{"F3": 940}, "flips, highest>second highest"},
	{"Revenue was 1,000{F3}, the highest since Q4 2025.", cells{"C3": 1200}, cells{"D3": 1010}, "flips, highest>second highest"},
	{"Orders peaked at 700{E7} in Q2 2026.", nil, cells{"F7": 800}, "flips"},
	{"EMEA was the largest region, at 450{C13}.", cells{"C16": 5000, "B14": 900}, cells{"C14": 460}, "flips, largest>second largest"},
	{"Americas was the second-largest region, at 350{C14}.", cells{"C13": 900}, cells{"C14": 460}, "flips, second-largest>largest"},
	{"Revenue was lowest in APAC (200{C15}).", cells{"C15": 340}, cells{"C14": 190}, "flips, lowest>second lowest"},
	{"The largest regions were EMEA (450{C13}) and Americas (350{C14}).", cells{"C14": 460}, cells{"C15": 360}, "flips"},
	{"Americas had the largest increase (12.9%{D14}).", cells{"D14": 5}, cells{"D13": 14}, "flips, largest>second largest"},

	{"Orders doubled from 300{B7} to 620{F7}.", cells{"F7": 590}, cells{"F7": 450}, "flips, doubled>rose"},
	{"Orders more than doubled year on year to 620{F7}.", cells{"F7": 1500}, cells{"F7": 590}, "flips, more than doubled>rose"},
	{"The net loss more than halved from 90{~B5} to 40{~F5}.", cells{"F5": -20}, cells{"F5": -50}, "flips, more than halved>fell"},
	{"EMEA (450{C13}) was more than twice the size of APAC (200{C15}).", cells{"C13": 900}, cells{"C15": 230}, "flips"},
	{"Headcount held steady at 125{F6}.", cells{"F6": 123}, cells{"F6": 140}, "flips, held steady at>rose to"},
	{"Headcount remained at 125{F6}.", cells{"F6": 123}, cells{"F6": 110}, "flips, remained at>fell to"},
	{"Orders were 620{F7}, double the level of a year ago.", cells{"F7": 700}, cells{"F7": 400}, "flips"},
	{"Headcount was flat at 125{F6}.", cells{"F6": 126}, cells{"F6": 110}, "flips, flat>down"},
	{"Headcount of 125{F6} was in line with budget.", cells{"F6": 126}, cells{"G6": 140}, "flips, in line with>below"},

	// What moves may come between the word and its figure.
	{"We cut orders to 620{F7}.", cells{"F7": 690}, cells{"F7": 710}, "flips, cut>raised"},
	{"We grew revenue to 1,000{F3}.", cells{"F3": 960}, cells{"F3": 900}, "flips"},
	{"The increase in revenue to 1,000{F3} was welcome.", cells{"F3": 960}, cells{"F3": 900}, "flips, increase>decrease"},
	{"Revenue has risen this quarter and now stands at 1,000{F3}.", cells{"F3": 960}, cells{"F3": 900}, "flips, risen>fallen"},
	{"Revenue went up to 1,000{F3}.", cells{"F3": 960}, cells{"F3": 900}, "flips, up>down"},
	{"Orders edged lower to 620{F7}.", cells{"F7": 690}, cells{"F7": 710}, "flips, lower>higher"},
	{"That took orders from 700{E7} down to 620{F7}.", cells{"F7": 690}, cells{"F7": 710}, "flips, down>up"},
	{"Revenue was at a five-quarter high of 1,000{F3}.", cells{"F3": 960}, cells{"F3": 900}, "flips"},
	{"Revenue of 1,000{F3} was the strongest we have reported.", cells{"F3": 960}, cells{"F3": 940}, "flips, strongest>second strongest"},
	{"EMEA growth of 4.7%{D13} trailed Americas (12.9%{D14}).", cells{"D13": 12}, cells{"D13": 14}, "flips, trailed>outpaced"},

	// Marks and limits.
	{"Revenue exceeded 990{F3}.", cells{"F3": 995}, cells{"F3": 900}, "flips"},
	{"Revenue topped 990, at 1,000{F3}.", cells{"F3": 992}, cells{"F3": 900}, "flips, topped>fell short of"},
	{"Orders of 620.0{F7} were below our ceiling of 700.", cells{"F7": 699.8}, cells{"F7": 710}, "flips, below>above"},
	{"Operating costs of 660{-F4} were inside the 700{-G4} budget.", cells{"F4": -700}, cells{"F4": -710}, "flips, inside>outside"},

	// No wording is offered that would itself be false.
	{"EMEA remained the largest region, at 450{C13}.", nil, cells{"C14": 460}, "flips"},
	{"Profit of 50{F8} is still short of budget.", nil, cells{"F8": 60}, "flips"},
	{"Revenue rose 5% to 1,000{F3}.", nil, cells{"F3": 900}, "flips"},
	{"Revenue rose sharply to 1,000{F3}.", nil, cells{"F3": 949}, "flips, rose sharply>fell"},
	{"Revenue soared to 1,000{F3}.", nil, cells{"F3": 949}, "flips, soared>fell"},
	{"Headcount was broadly flat at 125{F6}.", nil, cells{"F6": 110}, "flips, broadly flat>down"},

	// Titles have no figure, and are grounded in those beneath them.
	{"EMEA is our largest region" + regions, cells{"C14": 440}, cells{"C14": 460}, "flips, largest>second largest"},
	{"EMEA is the top region" + regions, cells{"C14": 440}, cells{"C14": 460}, "flips"},
	{"EMEA is larger than APAC" + regions, cells{"C14": 900}, cells{"C15": 460}, "flips, larger>smaller"},
	{"REVENUE AHEAD OF BUDGET\nRevenue: 1,000{F3}", nil, cells{"G3": 1100}, "flips, AHEAD OF>BEHIND"},
	{"Revenue rose in Q3\nRevenue was 950{E3} in Q2 and 1,000{F3} in Q3.", cells{"D3": 990}, cells{"F3": 900}, "flips, rose>fell"},
}

func TestClaimsHoldUntilTheirNumbersTurn(t *testing.T) {
	facts := readFacts(t, accounts)
	for _, c := range claims {
		for _, changed := range []cells{nil, c.harmless} {
			if got := outcome(t, facts, c.text, changed); got != "holds" {
				t.Errorf("%s\n\twith %v: %s, want holds", c.text, changed, got)
			}
		}
		if got := outcome(t, facts, c.text, c.then); got != c.want {
			t.Errorf("%s\n\twith %v: %s, want %s", c.text, c.then, got, c.want)
		}
	}
}

func TestOnlyPlainWordsAreCalledFalseAsTheyStand(t *testing.T) {
	facts := readFacts(t, accounts)
	for text, want := range map[string]string{
		"Orders were 620{F7}, up from 700{E7}.":                         "false, up>down",
		"Revenue fell from 950{E3} to 1,000{F3}.":                       "false, fell>rose",
		"Operating costs fell from 640{-E4} to 660{-F4}.":               "false, fell>rose",
		"Revenue of 1,000{F3} was below budget.":                        "false, below>above",
		"Profit of 50{F8} exceeded the budget of 55{G8}.":               "false, exceeded>fell short of",
		"Revenue fell to 1,000{F3}.":                                    "doubtful, fell>rose",
		"Orders were a record 620{F7}.":                                 "doubtful, a record >",
		"APAC is our largest region" + regions:                          "unchecked",
		"EMEA has the highest margin" + regions:                         "unchecked",
		"Revenue growth\nRevenue: 1,000{F3}":                            "unchecked",
		"Revenue was 1,000{F3}, increasing market share.":               "unchecked",
		"A large order in APAC slipped this quarter" + regions:          "unchecked",
		"Hiring for revenue is ahead of plan\nRevenue: 1,000{F3}":       "unchecked",
		"Orders rose and revenue stood at 1,000{F3}.":                   "unchecked",
		"The regions add up to 1,000{F3}.":                              "unchecked",
		"EMEA was fastest" + regions:                                    "unchecked",
		"Revenue was 1,000{F3}, and margins were below budget.":         "unchecked",
		"EMEA made up 450{C13} of the 1,000{C16}.":                      "unchecked",
		"Revenue was more than 900{F3} and orders close to 600{F7}.":    "unchecked",
		"We moved 200{C15} from APAC, whose follow-up orders are late.": "unchecked",
	} {
		if got := outcome(t, facts, text, nil); got != want {
			t.Errorf("%s: %s, want %s", text, got, want)
		}
	}
}

func TestABudgetOnAnotherSheet(t *testing.T) {
	table := func(name string, revenue int) ot.Sheet {
		return ot.Sheet{Name: name, Rows: [][]any{{"", "Q2 2026", "Q3 2026"}, {"Revenue", 900, revenue}, {"Costs", 500, 600}}}
	}
	const text = "Revenue of 1,000{C2} was above budget."
	for budget, want := range map[int]string{980: "holds", 1020: "false, above>below"} {
		if got := outcome(t, readFacts(t, table("Accounts", 1000), table("Budget", budget)), text, nil); got != want {
			t.Errorf("with a budget of %d: %s, want %s", budget, got, want)
		}
	}
}

// No text may make the reader panic, or offer words that overlap a figure or lie outside their sentence.
func FuzzRead(f *testing.F) {
	for _, c := range claims {
		f.Add(c.text)
	}
	facts := readFacts(f, accounts)
	f.Fuzz(func(t *testing.T, text string) {
		d, sentences := read(t, facts, text)
		for _, s := range sentences {
			standings := standAfter(s, cells{"F3": -1, "E3": 0, "F5": 7, "F7": 1e9, "C15": 1e4, "F6": 0})
			for _, fix := range s.Fixes(standings, d.Paragraphs[s.Paragraph].Text) {
				overlaps := slices.ContainsFunc(d.Mentions[s.First:s.Last], func(m mention.Mention) bool { return m.Start < fix.Old.End && fix.Old.Start < m.End })
				if overlaps || fix.Old.Start < s.Start || fix.Old.End > s.End {
					t.Errorf("%q: %+v", text, fix)
				}
			}
		}
	})
}
