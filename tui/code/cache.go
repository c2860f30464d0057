// Package code draws source files and diffs. Syntax is coloured in the background, and only where
// someone looks, so a huge file opens as quickly as a small one.
package code

import (
	"path"

	tea "github.com/charmbracelet/bubbletea"

	"patchpilot/tui/text"
)

// capacity is how many documents a Cache keeps.
const capacity = 64

// Cache keeps the documents that have been shown. A model that has one passes on Init and Update.
type Cache struct {
	documents map[string]*Document
	// The next chunk to colour. There is room for one, so what a held key scrolls past is never coloured.
	wanted chan *chunk
}

// NewCache returns an empty cache.
func NewCache() *Cache {
	return &Cache{documents: map[string]*Document{}, wanted: make(chan *chunk, 1)}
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

type colouredMsg struct {
	part  *chunk
	lines []text.Line
}

// Init returns a command that waits until a line is drawn plain, and colours its chunk.
func (c *Cache) Init() tea.Cmd {
	wanted := c.wanted
	return func() tea.Msg {
		part := <-wanted
		return colouredMsg{part, highlight(part.name, part.lines)}
	}
}

// Update puts coloured lines into their document, and waits for more.
func (c *Cache) Update(msg tea.Msg) tea.Cmd {
	coloured, ok := msg.(colouredMsg)
	if !ok {
		return nil
	}
	coloured.part.coloured = coloured.lines
	return c.Init()
}
