"""Runs a module's functions on symbolic values, along every path at once."""

from collections.abc import Mapping, Sequence
from itertools import count

from cplxdiag.kernels.ir.bits import Bits, Pointer, Undefined, Unreadable
from cplxdiag.kernels.ir.calls import check_flags, meaning
from cplxdiag.kernels.ir.control import RETURN, Control, value_of
from cplxdiag.kernels.ir.instructions import INSTRUCTIONS
from cplxdiag.kernels.ir.intrinsics import HINTS
from cplxdiag.kernels.ir.layout import Type
from cplxdiag.kernels.ir.memory import ARGUMENT, MOST_BYTES, Memory, start_of
from cplxdiag.kernels.ir.module import Function, Module, plain_name
from cplxdiag.kernels.ir.naming import Variables
from cplxdiag.kernels.ir.operation import Handler, Operation
from cplxdiag.kernels.ir.paths import State
from cplxdiag.kernels.ir.statements import Instruction
from cplxdiag.kernels.ir.syntax import Operand
from cplxdiag.kernels.targets import Target

MOST_INSTRUCTIONS = 100_000
_DEEPEST_CALL = 64
_ENDS_BLOCK = ("br", "switch", "ret", "invoke", "unreachable")


class Reader:
    """`externals` gives meanings to further functions, by their names without type suffixes.

    With `imposes_target`, the CPU that the module was compiled for has no say in what is fused.
    """

    def __init__(
        self,
        module: Module,
        target: Target,
        externals: Mapping[str, Handler] = {},
        imposes_target: bool = False,
    ) -> None:
        self.module, self.target = module, target
        self.externals, self.imposes_target = externals, imposes_target
        self.objects: dict[str, Bits] = {}
        self.variables = Variables(module)
        # The functions that were called and that the module only declares.
        self.declared_calls: set[str] = set()
        self.instructions_run = 0
        self.object_numbers = count()

    def add_buffer(self, content: Bits) -> Pointer:
        """An object for a call to read or write. `objects` holds it under the pointer's base."""
        base = f"{ARGUMENT} {next(self.object_numbers)}"
        self.objects[base] = content
        return start_of(base)

    def call(self, name: str, arguments: Sequence[Bits]) -> Bits:
        """Run a function, such as "@divide"."""
        frame = _Frame(self, self.module.function(name), "", 0)
        try:
            end = frame.run(State((), {}, self.objects), arguments)
        except RecursionError:
            raise Unreadable("its branches are nested too deeply") from None
        if end is None:
            raise Unreadable(f"{plain_name(name)} never returns")
        self.objects = end.memory
        return end.registers[RETURN]


class _Frame:
    """One call."""

    def __init__(self, reader: Reader, function: Function, place: str, depth: int) -> None:
        self._reader, self._module, self._function = reader, reader.module, function
        self._target = reader.target if reader.imposes_target else function.refined(reader.target)
        # The user's line, which inside a library's function is the one that called it.
        self._place = place
        self._depth = depth
        self._control = Control(self._module, function, self._run_block)
        self._locals: list[str] = []

    def run(self, caller: State, arguments: Sequence[Bits]) -> State | None:
        """The state after the call, unless it never returns."""
        state = State(caller.path, {}, dict(caller.memory))
        for parameter, value in zip(self._function.parameters, arguments, strict=True):
            if copied := parameter.attributes.get("byval"):
                content = Memory(self._module, state.memory).load(value, copied.size)
                value = self._add_local(state, content, copied)
            state.registers[str(parameter.value)] = value
        ends = self._control.run(state)
        self._function.check_attributes()  # only now, since an instruction's flags have a line
        for end in ends:
            for base in self._locals:
                end.memory.pop(base, None)
        return self._control.merged(ends) if ends else None

    def _run_block(self, block: str, state: State) -> None:
        lines = self._function.blocks[block]
        self._reader.instructions_run += len(lines)
        try:
            for line in lines:
                if line.startswith("#"):
                    self._reader.variables.declare(line, state)
                    continue
                self._place = self._module.place(line) or self._place
                instruction = self._module.instruction(line)
                check_flags(instruction)
                if instruction.opcode in ("call", "invoke") and not self._call(instruction, state):
                    return
                if instruction.opcode in _ENDS_BLOCK:
                    self._control.leave(block, instruction, state)
                elif instruction.opcode not in ("call", "phi"):
                    self._execute(instruction, state)
            if self._reader.instructions_run > MOST_INSTRUCTIONS:
                raise Unreadable(f"it runs for more than {MOST_INSTRUCTIONS:,} instructions")
        except Unreadable as error:
            error.place = error.place or self._place
            raise

    def _execute(self, instruction: Instruction, state: State) -> None:
        opcode = instruction.opcode
        if opcode not in INSTRUCTIONS and opcode not in ("alloca", "store"):
            raise Unreadable(f"it has the instruction {opcode}")
        op = self._operation(instruction, opcode, instruction.operands, state)
        if opcode == "store":
            value, address = op.values
            op.memory.store(address, value, instruction.alignment)
            self._reader.variables.name_content(address, state, self._place)
        elif opcode == "alloca":
            type = op.layout.array(op.number(0), op.type) if op.values else op.type
            state.registers[instruction.result] = self._add_local(
                state, Undefined(8 * type.size), type
            )
        else:
            state.registers[instruction.result] = INSTRUCTIONS[opcode](op)

    def _operation(
        self, instruction: Instruction, name: str, operands: Sequence[Operand], state: State
    ) -> Operation:
        values = [value_of(operand, state) for operand in operands]
        types = [operand.type for operand in operands]
        layout, memory = self._module.layout, Memory(self._module, state.memory)
        return Operation(
            instruction, name, values, types, self._place, self._target, layout, memory
        )

    def _add_local(self, state: State, content: Bits, type: Type) -> Pointer:
        if type.size > MOST_BYTES:
            raise Unreadable(f"it has a variable of more than {MOST_BYTES:,} bytes")
        base = f"local {next(self._reader.object_numbers)}"
        state.memory[base], self._reader.variables.types[base] = content, type
        self._locals.append(base)
        return start_of(base)

    def _call(self, instruction: Instruction, state: State) -> bool:
        """Whether the call returns."""
        callee, *operands = instruction.operands
        address = value_of(callee, state)
        if not isinstance(address, Pointer):
            raise Unreadable("which function it calls depends on the operands")
        symbol = address.base
        if self._module.defines(symbol):
            return self._enter(self._module.function(symbol), instruction, state)
        if not symbol[1:].startswith(HINTS):
            handler = meaning(symbol, self._reader.externals)
            op = self._operation(instruction, plain_name(symbol), operands, state)
            self._reader.declared_calls.add(op.name)
            state.registers[instruction.result] = handler(op)
            for value in op.values:
                self._reader.variables.name_content(value, state, self._place)
        return True

    def _enter(self, function: Function, instruction: Instruction, state: State) -> bool:
        arguments = [value_of(operand, state) for operand in instruction.operands[1:]]
        if [each.type.width for each in function.parameters] != [each.width for each in arguments]:
            raise Unreadable(f"it calls {plain_name(function.name)} with the wrong arguments")
        if self._depth == _DEEPEST_CALL:
            raise Unreadable(f"{plain_name(function.name)} recurses more than {_DEEPEST_CALL} deep")
        end = _Frame(self._reader, function, self._place, self._depth + 1).run(state, arguments)
        if end:
            state.memory, state.registers[instruction.result] = end.memory, end.registers[RETURN]
        return end is not None
