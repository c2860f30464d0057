// Package code draws source files and diffs. Syntax is coloured in the background, and only where
// someone looks, so a huge file opens as quickly as a small one.
package code

import (
	"path"
	"sync/atomic"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/tui/text"
	"patchpilot/tui/ui"
)

// capacity is how many documents a Cache keeps.
const capacity = 64

// Cache keeps the documents that have been shown. A model that has one passes on Init and Update.
type Cache struct {
	documents map[string]*Document
	wanted    chan *chunk  // those that the last frame drew plain
	keys      atomic.Int64 // pressed so far
}

// NewCache returns an empty cache.
func NewCache() *Cache {
	return &Cache{documents: map[string]*Document{}, wanted: make(chan *chunk, 8)}
}

// Open returns the document for a file's content. Key identifies the content, as a hash does.
func (c *Cache) Open(name, key, content string) *Document {
	key = path.Ext(name) + ":" + key
	if c.documents[key] == nil {
		if len(c.documents) >= capacity {
			clear(c.documents)
		}
		c.documents[key] = newDocument(c.wanted, path.Base(name), content)
	}
	return c.documents[key]
}

// drawing is how long the lexer leaves the CPU to the frame that has asked for it, and to the next key.
const drawing = 10 * time.Millisecond

type colouredMsg map[*chunk][]text.Line

// Init returns a command that waits until a frame has plain lines, and colours them.
func (c *Cache) Init() tea.Cmd {
	wanted := c.wanted
	return func() tea.Msg {
		first := <-wanted
		for keys := int64(-1); keys != c.keys.Load(); time.Sleep(drawing) {
			keys = c.keys.Load()
		}
		coloured := colouredMsg{}
		for _, part := range append(drain(wanted), first) {
			coloured[part] = highlight(part.name, part.lines)
		}
		return coloured
	}
}

// Update puts coloured lines into their documents, and waits for more. Any message leads to a new
// frame, so it forgets what the last one wanted: what a held key scrolls past is never coloured.
func (c *Cache) Update(msg tea.Msg) tea.Cmd {
	if _, ok := msg.(ui.KeyPress); ok {
		c.keys.Add(1)
	}
	for _, part := range drain(c.wanted) {
		part.queued = false
	}
	coloured, ok := msg.(colouredMsg)
	if !ok {
		return nil
	}
	for part, lines := range coloured {
		part.coloured = lines
	}
	return c.Init()
}

func drain(wanted chan *chunk) (parts []*chunk) {
	for {
		select {
		case part := <-wanted:
			parts = append(parts, part)
		default:
			return parts
		}
	}
}
