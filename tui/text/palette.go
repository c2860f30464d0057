package text

// shades is a colour by termenv.Profile: for terminals with millions of colours, with 256, with 16 and with none.
type shades [4]string

var palette = map[Style]struct{ dark, light shades }{
	Muted:   {shades{"#9aa3b2", "247", ""}, shades{"#5c6470", "241", ""}},
	Faint:   {shades{"#626b7c", "242", "8"}, shades{"#8f97a3", "246", "8"}},
	Accent:  {shades{"#6cb6ff", "75", "12"}, shades{"#0a5fd0", "26", "4"}},
	Good:    {shades{"#6fd58a", "78", "2"}, shades{"#17753a", "28", "2"}},
	Bad:     {shades{"#ff7f7a", "210", "9"}, shades{"#c62430", "160", "1"}},
	Warn:    {shades{"#f0c15c", "221", "3"}, shades{"#925f00", "130", "3"}},
	Value:   {shades{"#5fd0d0", "80", "6"}, shades{"#08747c", "30", "6"}},
	Keyword: {shades{"#cfa2ff", "183", "5"}, shades{"#7d3fd0", "92", "5"}},
	String:  {shades{"#b3d68f", "150", "2"}, shades{"#3d6e12", "64", "2"}},
	Number:  {shades{"#ffb07a", "216", "3"}, shades{"#ac4a00", "166", "3"}},
	Name:    {shades{"#8fc3ff", "111", "12"}, shades{"#1a56ad", "25", "4"}},

	Selected:    {shades{"#2b3447", "237", ""}, shades{"#dfe8f7", "254", ""}},
	Added:       {shades{"#173324", "22", ""}, shades{"#e0f8e6", "194", ""}},
	Removed:     {shades{"#3d1e23", "52", ""}, shades{"#ffe9e7", "224", ""}},
	AddedWord:   {shades{"#246b3c", "28", ""}, shades{"#9de8b0", "120", ""}},
	RemovedWord: {shades{"#8a2f36", "88", ""}, shades{"#ffb3b0", "217", ""}},
	Match:       {shades{"#6b5616", "94", ""}, shades{"#ffe680", "228", ""}},
}
