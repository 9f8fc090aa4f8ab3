package numfmt

import (
	"math"
	"strings"
	"time"
)

const (
	secondsPerDay = 24 * 60 * 60
	// unixSerial is the serial of 1 January 1970, and endSerial that of the year 10000.
	unixSerial = 25569
	endSerial  = 2958466
	// epochGap is how much lower a day's serial is in the 1904 system.
	epochGap = 1462
	// falseLeapDay is 29 February 1900, which only Excel's calendar has.
	falseLeapDay = 60
)

// inCalendar reports whether Excel can show v as a date. Only the 1904 system
// has negative times.
func inCalendar(v float64, date1904 bool) bool {
	if date1904 {
		return math.Abs(v) < endSerial-epochGap
	}
	return 0 <= v && v < endSerial
}

// Time returns the moment that a serial stands for, to the millisecond, in UTC.
// There is none for the false 29 February 1900 or outside Excel's calendar.
func Time(serial float64, date1904 bool) (time.Time, bool) {
	if serial < 0 || !inCalendar(serial, date1904) || !date1904 && math.Floor(serial) == falseLeapDay {
		return time.Time{}, false
	}
	if date1904 {
		serial += epochGap
	} else if serial < falseLeapDay {
		serial++
	}
	return time.UnixMilli(int64(math.Round((serial - unixSerial) * secondsPerDay * 1000))).UTC(), true
}

// Serial is the inverse of [Time]. It reads t's clock and ignores its zone.
func Serial(t time.Time, date1904 bool) float64 {
	_, offset := t.Zone()
	serial := float64(t.UnixMilli()+int64(offset)*1000+unixSerial*secondsPerDay*1000) / (secondsPerDay * 1000)
	if date1904 {
		return serial - epochGap
	}
	if 1 <= serial && serial < falseLeapDay+1 {
		serial--
	}
	return serial
}

// prepareDate tells minutes from months: an m is minutes after hours or beside seconds.
func (s *section) prepareDate() {
	s.isDate, s.decimals = true, min(3, countDigits(s.tokens))
	var previous *token
	for i := range s.tokens {
		t := &s.tokens[i]
		if t.kind != dateToken && t.kind != elapsedToken {
			continue
		}
		t.text = strings.ToLower(t.text)
		switch {
		case previous == nil:
		case previous.kind == elapsedToken && previous.text[0] == t.text[0]:
			t.kind = elapsedToken
		case mayBeMinutes(t) && (previous.text[0] == 'h' || previous.text[0] == 's' && !s.has(minuteToken)):
			t.kind = minuteToken
		case mayBeMinutes(previous) && t.text[0] == 's':
			previous.kind = minuteToken
		}
		previous = t
	}
}

func mayBeMinutes(t *token) bool { return t.kind == dateToken && (t.text == "m" || t.text == "mm") }

// moment is a serial as Excel's calendar has it.
type moment struct {
	year, day  int
	month      time.Month
	weekday    time.Weekday
	seconds    int64 // since serial 0
	twelveHour bool
}

func newMoment(seconds int64, date1904 bool) moment {
	m, days := moment{seconds: seconds}, seconds/secondsPerDay
	if date1904 {
		days += epochGap
	}
	m.weekday = time.Weekday((days + 6) % 7)
	switch {
	case days == 0:
		m.year, m.month, m.day = 1900, time.January, 0
	case days == falseLeapDay:
		m.year, m.month, m.day = 1900, time.February, 29
	case days < falseLeapDay:
		days++
		fallthrough
	default:
		m.year, m.month, m.day = time.Unix((days-unixSerial)*secondsPerDay, 0).UTC().Date()
	}
	return m
}

func (s *section) appendDate(dst []byte, v float64, date1904 bool) []byte {
	perSecond := int64(math.Pow10(s.decimals))
	ticks := int64(math.Round(v * secondsPerDay * float64(perSecond)))
	m := newMoment(ticks/perSecond, date1904)
	m.twelveHour = s.has(meridiemToken)
	for _, t := range s.tokens {
		switch t.kind {
		case dateToken:
			dst = m.appendField(dst, t.text[0], len(t.text))
		case minuteToken:
			dst = appendPadded(dst, int(m.seconds/60%60), len(t.text))
		case elapsedToken:
			unit := [...]int64{1, 60, 3600}[strings.IndexByte("smh", t.text[0])]
			dst = appendPadded(dst, int(m.seconds/unit), len(t.text))
		case meridiemToken:
			half, afternoon, _ := strings.Cut(t.text, "/")
			if m.seconds%secondsPerDay >= secondsPerDay/2 {
				half = afternoon
			}
			if len(half) == 2 {
				half = strings.ToUpper(half)
			}
			dst = append(dst, half...)
		case digitToken:
			if perSecond /= 10; perSecond > 0 {
				dst = append(dst, byte('0'+ticks/perSecond%10))
			}
		default:
			dst = append(dst, t.text...)
		}
	}
	return dst
}

func (m moment) appendField(dst []byte, letter byte, width int) []byte {
	switch letter {
	case 'y', 'e', 'b':
		year := m.year
		if letter == 'b' {
			year += 543 // the Buddhist era
		}
		if width <= 2 && letter != 'e' {
			return appendPadded(dst, year%100, 2)
		}
		return appendPadded(dst, year, 4)
	case 'm':
		if width == 5 {
			return append(dst, m.month.String()[0])
		}
		return appendNumberOrName(dst, int(m.month), m.month.String(), width)
	case 'd', 'a':
		return appendNumberOrName(dst, m.day, m.weekday.String(), width)
	case 'h':
		hour := int(m.seconds / 3600 % 24)
		if m.twelveHour {
			hour = (hour+11)%12 + 1
		}
		return appendPadded(dst, hour, min(width, 2))
	case 's':
		return appendPadded(dst, int(m.seconds%60), min(width, 2))
	}
	return dst
}

func appendNumberOrName(dst []byte, number int, name string, width int) []byte {
	switch {
	case width <= 2:
		return appendPadded(dst, number, width)
	case width == 3:
		return append(dst, name[:3]...)
	}
	return append(dst, name...)
}
