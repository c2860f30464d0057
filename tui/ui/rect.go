package ui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"
)

// Rect is a part of the screen, in cells.
type Rect struct{ X, Y, W, H int }

// Contains reports whether a cell is in the rectangle.
func (r Rect) Contains(x, y int) bool { return x >= r.X && x < r.X+r.W && y >= r.Y && y < r.Y+r.H }

// Inner is what a frame leaves of the rectangle.
func (r Rect) Inner() Rect { return Rect{r.X + 1, r.Y + 1, max(r.W-2, 0), max(r.H-2, 0)} }

// SplitTop divides the rectangle below its first rows.
func (r Rect) SplitTop(rows int) (top, rest Rect) {
	rows = Clamp(rows, 0, r.H)
	return Rect{r.X, r.Y, r.W, rows}, Rect{r.X, r.Y + rows, r.W, r.H - rows}
}

// SplitLeft divides the rectangle after its first columns.
func (r Rect) SplitLeft(columns int) (left, rest Rect) {
	columns = Clamp(columns, 0, r.W)
	return Rect{r.X, r.Y, columns, r.H}, Rect{r.X + columns, r.Y, r.W - columns, r.H}
}

// Centre returns a rectangle of at most the given size in the middle of this one.
func (r Rect) Centre(width, height int) Rect {
	width, height = min(width, r.W), min(height, r.H)
	return Rect{r.X + (r.W-width)/2, r.Y + (r.H-height)/2, width, height}
}

// Clamp keeps n between low and high. Low wins if they cross.
func Clamp(n, low, high int) int { return max(low, min(n, high)) }

// Stack puts views one under another, leaving out those that are empty.
func Stack(views ...string) string {
	return strings.Join(slices.DeleteFunc(views, func(view string) bool { return view == "" }), "\n")
}

// Beside puts views side by side.
func Beside(views ...string) string { return lipgloss.JoinHorizontal(lipgloss.Top, views...) }
