package figure

import (
	"strings"
	"testing"
)

func TestDetectHabit(t *testing.T) {
	for texts, want := range map[string]Habit{
		"":                           {DecimalMark: '.'},
		"1,234|2019|2020|2021":       {DecimalMark: '.', Group: ','},
		"3893|59816|1,234":           {DecimalMark: '.', Group: ',', Ungrouped: true},
		"1,23,456|12,345":            {DecimalMark: '.', Group: ',', Indian: true},
		"1'234.5":                    {DecimalMark: '.', Group: '\''},
		"1.234|12,5 %":               {DecimalMark: ',', Group: '.'},
		"12\u00a0345|1234|0,5":       {DecimalMark: ',', Group: '\u00a0', BareThousands: true},
		"Der Umsatz stieg auf 1.234": {DecimalMark: ',', Group: '.'},
		"The ratio was 1.234":        {DecimalMark: '.'},
		"1,234|as shown 1,2 here":    {DecimalMark: '.', Group: ','},
		"1,234|5,678|9,012|12,5":     {DecimalMark: '.', Group: ','},
		".5|.25|0.1":                 {DecimalMark: '.', BarePoint: true},
		"(5)|$(6)|(7)%|-8":           {DecimalMark: '.', Minus: '-', Brackets: true, BracketInside: true, UnitOutside: true},
		"−5|$−6|women (44%) left":    {DecimalMark: '.', Minus: '−', MinusInside: true},
		"—|$ —|0":                    {DecimalMark: '.', Nil: "—", NilCurrency: true},
		"-|0|0.0":                    {DecimalMark: '.'},
	} {
		if got := DetectHabit(strings.Split(texts, "|"), 0); got != want {
			t.Errorf("DetectHabit(%q)\n got %+v\nwant %+v", texts, got, want)
		}
	}
}

func TestDetectHabitObeysAGivenMark(t *testing.T) {
	if got, want := DetectHabit([]string{"1.234", "2.5"}, ','), (Habit{DecimalMark: ',', Group: '.'}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
