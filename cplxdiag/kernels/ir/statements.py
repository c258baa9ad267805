"""One instruction, from its line of text."""

from typing import NamedTuple

from cplxdiag.kernels.ir.bits import Unreadable
from cplxdiag.kernels.ir.layout import POINTER_WIDTH, Sort, Type
from cplxdiag.kernels.ir.syntax import STARTS_TYPE, Operand, Parser


class Instruction(NamedTuple):
    result: str
    opcode: str
    # Flags, and last a comparison's predicate.
    words: list[str]
    # What a cast, a call or a load gives, and what alloca and getelementptr count in.
    type: Type
    operands: list[Operand]
    alignment: int = 1


class InstructionParser(Parser):
    def instruction(self) -> Instruction:
        result = self.take() if self.ahead.startswith("%") else ""
        self.accept("=")
        if self.ahead.endswith("tail"):
            self.take()
        opcode, words = self.take(), self.words()
        if not self.ahead or (self.ahead == "void" and opcode == "ret"):
            return Instruction(result, opcode, words, Type(Sort.OTHER, 0), [])
        if opcode in ("call", "invoke"):
            type = self.type()
            return Instruction(result, opcode, words, type, self._call())
        if opcode == "phi":
            type, operands = self.type(), []
            while self.ahead:
                operands += self.listed(lambda: Operand(type, self.value(type)))
                self.accept(",")
            return Instruction(result, opcode, words, type, operands)
        operands = [] if opcode in ("alloca", "load", "getelementptr") else [self.operand()]
        type = operands[0].type if operands else self.type()
        if self.accept("to"):
            type = self.type()
        operands += self._further_operands(type)
        alignment = int(self.take()) if self.accept("align") else 1
        return Instruction(result, opcode, words, type, operands, alignment)

    def _further_operands(self, first: Type) -> list[Operand]:
        operands = []
        while self.accept(",") and self.ahead not in ("align", "addrspace"):
            if self._is_typed():
                operands.append(self.operand())
            else:  # the second operand of arithmetic, or an index into an aggregate
                is_index = first.sort in (Sort.STRUCT, Sort.ARRAY)
                type = self._layout.scalar(Sort.INTEGER, 32, "i32") if is_index else first
                operands.append(Operand(type, self.value(type)))
        return operands + (self.listed(self.operand) if self.ahead == "[" else [])

    def _is_typed(self) -> bool:
        """Whether a type comes next, where a register or a vector constant might."""
        if self.ahead.startswith("%"):
            return self._tokens[-2] != ""
        if self.ahead == "<":
            return self._tokens[-2].isdigit()
        return bool(STARTS_TYPE.fullmatch(self.ahead))

    def _call(self) -> list[Operand]:
        """The function, then its arguments."""
        if self.ahead == "(":
            self._skip()
        if self.ahead == "asm":
            raise Unreadable("it has inline assembly")
        pointer = self._layout.scalar(Sort.POINTER, POINTER_WIDTH, "ptr")
        return [Operand(pointer, self.value(pointer)), *self.listed(self.operand)]
