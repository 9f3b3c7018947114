package main

// heapFloor keeps the garbage collector from running hundreds of times a second
// in a crawl, which makes garbage fast and holds little. The collector counts
// the slice as live while it is reachable; being untouched, it takes no memory.
func heapFloor() []byte { return make([]byte, 32<<20) }
