package main

// #include "checkers.h"
import "C"

import "unsafe"

var onValgrind = bool(C.emcue_on_valgrind())

// markReceived tells valgrind that a get has set the start of the program's buffer.
func markReceived(buffer *byte, length int32) {
	C.emcue_mark_defined(unsafe.Pointer(buffer), C.size_t(max(0, length)))
}

// orderWithCallbacks is for the start and the end of a call that starts callbacks, or waits for them.
func orderWithCallbacks(hconn C.MQHCONN) { C.emcue_order_with_callbacks(hconn) }
