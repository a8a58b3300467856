package line

// noteChange keeps the state from before a key that changed the text. A word that
// is typed, or a run of one key, is undone as a whole.
func (e *Editor) noteChange(k key, before state) {
	goesOn := k == e.lastKey || k.isText() && e.lastKey.isText() && k != " "
	if k != keyUndo && before.text != e.buffer.text && !goesOn {
		e.undoable = append(e.undoable, before)
	}
}

func (e *Editor) undo() {
	if last := len(e.undoable) - 1; last >= 0 {
		e.buffer.set(e.undoable[last].text, e.undoable[last].cursor)
		e.undoable = e.undoable[:last]
	}
}
