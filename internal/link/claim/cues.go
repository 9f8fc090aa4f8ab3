package claim

import (
	"strings"
	"sync"
)

// cueWords are the words that shape a sentence about numbers.
type cueWords struct {
	// joins always start a phrase, and comparisons always start a comparison.
	// The weak ones do so only before a figure or a qualifier.
	joins, comparisons, weakJoins, weakComparisons map[string]bool
	// fillers may stand between a cue and its figure.
	fillers map[string]bool
	// rises and falls give a direction, and gaps speak of a change without one.
	rises, falls, gaps map[string]bool
	// comparatives make a change of the figure before them, not of the one after: "5 above", "above 5".
	comparatives          map[string]bool
	budgets, variances    map[string]bool
	profits, losses       map[string]bool
	levels, parts, future map[string]bool
	describers, citations map[string]bool
	// These make a number part of a name: "65 and older", "for 10 years".
	ranges, bounds, durations, duringWords map[string]bool
}

var cues = sync.OnceValue(func() *cueWords {
	return &cueWords{
		joins:           set(`and but while whereas although though including which followed`),
		comparisons:     set(`versus vs v compared against than ahead behind relative beat beating exceeded exceeding missed missing`),
		weakJoins:       set(`to at`),
		weakComparisons: set(`from over on under above below since with near`),
		fillers: set(`a an the of in about approximately around roughly nearly almost some just only over under more less than
			further another average slightly sharply significantly substantially modest strong an estimated same`),
		rises: set(`up rose rise rises risen rising grew grow grows grown growing growth increase increased increases increasing
			gain gained gains climbed jumped jump surged expanded higher more above ahead upward upwards added exceeded exceeding beat greater`),
		falls: set(`down fell fall falls fallen falling decline declined declines declining decrease decreased decreases decreasing
			drop dropped drops reduced reduction reductions shrank contracted slipped dipped lower less fewer below behind
			downward downwards missed short shortfall cut`),
		gaps: set(`change changed changes difference differences gap gaps variance movement moved revised revision improved improvement
			better worse widened narrowed worsened favourable favorable unfavourable unfavorable adverse yoy qoq overspend underspend`),
		comparatives: set(`above below higher lower greater fewer better worse beat exceeded exceeding`),
		variances: set(`var variance variances favourable favorable unfavourable unfavorable adverse overspend underspend overspent underspent
			shortfall ahead behind plan planned target expected expectations`),
		budgets: set(`target plan bud bgt`),
		profits: set(`profit surplus inflow`),
		losses:  set(`loss losses deficit outflow outflows negative burn`),
		levels:  set(`to from at reached reaching totalled totaled totalling totaling`),
		parts:   set(`share proportion margin accounted accounts accounting account represented represents representing make makes made contributed majority`),
		future:  set(`expect expects expected expecting outlook guidance projected projection anticipate anticipates will should heading`),
		describers: set(`age aged ages per top first last past next previous preceding prior every level levels grade grades tier
			phase stage class`),
		ranges:      set(`to and or through`),
		bounds:      set(`older over more under younger less fewer above below`),
		durations:   set(`years months weeks`),
		duringWords: set(`the for within after least than ago earlier later ended ending`),
		citations:   set(`table tables schedule sheet exhibit appendix annex`),
	}
})

func set(list string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		members[word] = true
	}
	return members
}

func direction(word string) int {
	switch {
	case cues().rises[word]:
		return 1
	case cues().falls[word]:
		return -1
	}
	return 0
}

func speaksOfChange(word string) bool { return direction(word) != 0 || cues().gaps[word] }
