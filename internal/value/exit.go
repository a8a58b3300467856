package value

// Exit is the error that ends the script or the shell.
type Exit struct {
	// Status is nil to keep the status that the script has so far.
	Status *int
}

func (e *Exit) Error() string { return "exit" }

// RaiseExit ends the script from inside an expression.
func RaiseExit(status int) { panic(&Interrupt{Cause: &Exit{Status: &status}}) }
