package workspace

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"slices"
)

// assumeUnchanged does to the chosen paths of a git index what `git update-index --assume-unchanged`
// does. It returns an index that it cannot read as it is. The layout is in gitformat-index(5).
func assumeUnchanged(index []byte, isSHA256 bool, chosen func(name string) bool) []byte {
	const headerSize, statSize, assumeValid, extended = 12, 40, 0x80, 0x40
	sum := sha1.New()
	if isSHA256 {
		sum = sha256.New()
	}
	if len(index) < headerSize+sum.Size() || string(index[:4]) != "DIRC" {
		return index
	}
	body := slices.Clone(index[:len(index)-sum.Size()])
	compressed := binary.BigEndian.Uint32(body[4:]) == 4
	var name []byte
	for start, left := headerSize, binary.BigEndian.Uint32(body[8:]); left > 0; left-- {
		flags := start + statSize + sum.Size()
		at, dropped := flags+2, len(name)
		if at+2 > len(body) {
			return index
		}
		if body[flags]&extended != 0 {
			at += 2
		}
		if compressed { // a name is the last one, less some bytes, plus a new ending
			dropped = -1
			for more := true; more && at < len(body) && dropped <= len(name); at++ {
				dropped, more = (dropped+1)<<7|int(body[at]&0x7f), body[at]&0x80 != 0
			}
		}
		ending, _, found := bytes.Cut(body[at:], []byte{0})
		if !found || dropped > len(name) {
			return index
		}
		name = append(name[:len(name)-dropped], ending...)
		if chosen(string(name)) {
			body[flags] |= assumeValid
		}
		size := at + len(ending) + 1 - start
		if !compressed {
			size = (size + 7) &^ 7
		}
		start += size
	}
	sum.Write(body)
	return sum.Sum(body)
}
