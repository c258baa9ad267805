// Reads raw pairs (x, y), and writes the results for each.
package main

import (
	"encoding/binary"
	"math/cmplx"
	"os"
)

type Z = $type

func conj(z Z) Z { return Z(cmplx.Conj(complex128(z))) }

func main() {
	var operands [2]Z
	for binary.Read(os.Stdin, binary.LittleEndian, &operands) == nil {
		x, y := operands[0], operands[1]
		binary.Write(os.Stdout, binary.LittleEndian, []Z{$results})
	}
}
